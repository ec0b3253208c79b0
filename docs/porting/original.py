"""Trains the torch network, and writes the record that its ports must match."""

import sys

import numpy as np
import torch
from record import STEPS, start_of
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 8, 3, padding=1)
        self.bn = nn.BatchNorm2d(8, momentum=0.2)
        self.pool = nn.AvgPool2d(3, 2, 1)
        self.attention = nn.MultiheadAttention(8, 2, batch_first=True)
        self.norm = nn.LayerNorm(8)
        self.head = nn.Linear(8, 8)

    def forward(self, images):
        x = self.pool(self.bn(self.conv(images)).tanh()).flatten(2).transpose(1, 2)
        return self.head(self.norm(x + self.attention(x, x, x)[0]).mean(1))


def weights(net, prefix):
    held = net.state_dict().items()
    return {prefix + name: x.numpy().copy() for name, x in held if x.is_floating_point()}


def main(path):
    torch.manual_seed(0)
    images, labels = torch.randn(STEPS, 6, 3, 8, 8), torch.randint(8, (STEPS, 6))
    labels[:, -1] = -100
    net = Net()
    # No gradient reaches the keys' bias. From a start at zero, Adam would blow up its rounding.
    nn.init.uniform_(net.attention.in_proj_bias, 0.2, 0.5)
    nn.init.uniform_(net.conv.bias, 0.2, 0.5)
    np.savez(start_of(path), **weights(net, ""))

    optimizer = torch.optim.Adam(net.parameters(), lr=0.01, eps=1e-4, weight_decay=0.01)
    losses = []
    for x, y in zip(images, labels, strict=True):
        optimizer.zero_grad()
        loss = nn.CrossEntropyLoss()(net(x), y)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    output = net.eval()(images[0]).detach()
    results = {"losses": losses, "output": output, **weights(net, "end/")}
    np.savez(path, images=images, labels=labels, **results)


if __name__ == "__main__":
    main(sys.argv[1])
