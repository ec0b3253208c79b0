"""The network in Paddle. With --without-fixes it only follows the mapping tables."""

import sys

import numpy as np
import paddle
from paddle import nn
from record import compare, start_of

import opdiff_fixes.paddle as fixes

FIXED = "--without-fixes" not in sys.argv
NAMES = {"bn._mean": "bn.running_mean", "bn._variance": "bn.running_var"}


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        if FIXED:
            self.conv = fixes.nn.Conv2d(3, 8, 3, padding=1)
            self.bn = fixes.nn.BatchNorm2d(8, momentum=0.2)
            self.pool = fixes.nn.AvgPool2d(3, 2, 1)
            self.attention = fixes.nn.MultiheadAttention(8, 2, batch_first=True)
            self.norm = fixes.nn.LayerNorm(8)
            self.head = fixes.nn.Linear(8, 8)
        else:
            self.conv = nn.Conv2D(3, 8, 3, padding=1)
            self.bn = nn.BatchNorm2D(8, momentum=1 - 0.2)
            self.pool = nn.AvgPool2D(3, 2, 1, exclusive=False)
            self.attention = paddle.compat.nn.MultiheadAttention(8, 2, batch_first=True)
            self.norm = nn.LayerNorm(8)
            self.head = paddle.compat.nn.Linear(8, 8)

    def forward(self, images):
        x = self.pool(self.bn(self.conv(images)).tanh()).flatten(2).transpose([0, 2, 1])
        return self.head(self.norm(x + self.attention(x, x, x)[0]).mean(1))


def main(path):
    net, record = Net(), np.load(path)
    fixes.load_torch_weights(net, start_of(path))
    trained = [p for p in net.parameters() if not p.stop_gradient]
    if FIXED:
        optimizer = fixes.optim.Adam(trained, lr=0.01, eps=1e-4, weight_decay=0.01)
        criterion = fixes.nn.CrossEntropyLoss()
    else:
        optimizer = paddle.optimizer.Adam(0.01, epsilon=1e-4, parameters=trained, weight_decay=0.01)
        criterion = nn.CrossEntropyLoss()
    images, losses = paddle.to_tensor(record["images"]), []
    for x, y in zip(images, paddle.to_tensor(record["labels"]), strict=True):
        optimizer.clear_grad()
        loss = criterion(net(x), y)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    net.eval()
    weights = {NAMES.get(name, name): x.numpy() for name, x in net.state_dict().items()}
    return compare(record, losses, weights, net(images[0]).numpy())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
