"""The network in Paddle. With --without-fixes it only follows the mapping tables."""

import sys
from functools import partial

import numpy as np
import paddle
import paddle_fixes as fixes
from paddle import nn
from record import compare, section

FIXED = "--without-fixes" not in sys.argv
# From the report's "Weights" of each pair.
NAMES = {"bn.running_mean": "bn._mean", "bn.running_var": "bn._variance"}
TRANSPOSED = {"head.weight"}


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        if FIXED:
            self.conv = fixes.conv2d(3, 8, 3, padding=1)
            self.bn = fixes.batch_norm2d(8, momentum=0.2)
            self.pool = partial(fixes.avg_pool2d, kernel_size=3, stride=2, padding=1)
            self.attention = fixes.attention(8, 2, batch_first=True)
            self.head = fixes.linear(8, 8)
        else:
            self.conv = nn.Conv2D(3, 8, 3, padding=1)
            self.bn = nn.BatchNorm2D(8, momentum=1 - 0.2)
            self.pool = nn.AvgPool2D(3, 2, 1, exclusive=False)
            self.attention = paddle.compat.nn.MultiheadAttention(8, 2, batch_first=True)
            self.head = nn.Linear(8, 8)
        self.norm = nn.LayerNorm(8)

    def forward(self, images):
        x = self.pool(self.bn(self.conv(images)).tanh()).flatten(2).transpose([0, 2, 1])
        return self.head(self.norm(x + self.attention(x, x, x)[0]).mean(1))


def turned(name, values):
    return values.T.copy() if name in TRANSPOSED else values


def main(record):
    net, start = Net(), section(record, "start/")
    held = {name: net.state_dict()[NAMES.get(name, name)] for name in start}
    for name, tensor in held.items():
        tensor.set_value(turned(name, start[name]))

    trained = [p for p in net.parameters() if not p.stop_gradient]
    if FIXED:
        optimizer = fixes.adam(trained, lr=0.01, eps=1e-4, weight_decay=0.01)
    else:
        optimizer = paddle.optimizer.Adam(0.01, epsilon=1e-4, parameters=trained, weight_decay=0.01)
    criterion = fixes.cross_entropy if FIXED else nn.CrossEntropyLoss()
    images, losses = paddle.to_tensor(record["images"]), []
    for x, y in zip(images, record["labels"], strict=True):
        optimizer.clear_grad()
        loss = criterion(net(x), paddle.to_tensor(y))
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    net.eval()
    weights = {name: turned(name, tensor.numpy()) for name, tensor in held.items()}
    return compare(record, losses, weights, net(images[0]).numpy())


if __name__ == "__main__":
    sys.exit(main(np.load(sys.argv[1])))
