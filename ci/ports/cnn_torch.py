"""A residual network with batch normalisation and dropout, trained and then evaluated."""

import torch
import torch.nn.functional as F
from feeding import CLASSES, SEED, pictures
from torch import nn


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(8, 8, 3, padding=1, bias=False)
        self.norm = nn.BatchNorm2d(8, momentum=0.2)
        self.act = nn.LeakyReLU(0.1, inplace=True)

    def forward(self, x):
        y = self.norm(self.conv(x))
        y += x
        return self.act(y)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))
        self.block = Residual()
        self.pool = nn.AvgPool2d(3, 2, 1)
        self.mix = nn.Parameter(torch.randn(8, 8) / 3)
        self.drop = nn.Dropout(0.25)
        self.head = nn.Linear(8, CLASSES)

    def forward(self, images):
        x = self.pool(self.block(self.stem(images)))
        pooled = x.mean((2, 3))
        mixed = pooled @ self.mix
        return self.head(self.drop(mixed))


torch.manual_seed(SEED)
model = Net()
optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9, weight_decay=0.01)
for batch in pictures():
    images, labels = map(torch.tensor, batch)
    loss = F.cross_entropy(model(images), labels)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
model.eval()
with torch.no_grad():
    print(model(images).argmax(1))
