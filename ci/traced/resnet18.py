"""Training steps of torchvision's ResNet-18, to measure `opdiff trace`. Usage: resnet18.py STEPS"""

import sys

import torch
import torchvision

torch.manual_seed(0)
net = torchvision.models.resnet18()
optimizer = torch.optim.SGD(net.parameters(), lr=0.01, momentum=0.9, weight_decay=1e-4)
for _ in range(int(sys.argv[1])):
    images, labels = torch.randn(2, 3, 224, 224), torch.randint(0, 1000, (2,))
    optimizer.zero_grad()
    loss = torch.nn.functional.cross_entropy(net(images), labels)
    loss.backward()
    optimizer.step()
print("loss", loss.item())
