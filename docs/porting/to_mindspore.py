"""The network in MindSpore. With --without-fixes it only follows the mapping tables."""

import sys
from functools import partial

import mindspore
import mindspore_fixes as fixes
import numpy as np
from mindspore import nn
from record import compare, section

FIXED = "--without-fixes" not in sys.argv
# From the report's "Weights" of each pair.
NAMES = {
    "bn.weight": "bn.gamma",
    "bn.bias": "bn.beta",
    "bn.running_mean": "bn.moving_mean",
    "bn.running_var": "bn.moving_variance",
    "norm.weight": "norm.gamma",
    "norm.bias": "norm.beta",
}


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        if FIXED:
            self.conv = fixes.conv2d(3, 8, 3, padding=1)
            self.bn = fixes.batch_norm2d(8, momentum=0.2)
            self.pool = partial(fixes.avg_pool2d, kernel_size=3, stride=2, padding=1)
            self.norm = fixes.layer_norm(8)
        else:
            self.conv = nn.Conv2d(3, 8, 3, pad_mode="pad", padding=1, has_bias=True)
            self.bn = nn.BatchNorm2d(8, momentum=1 - 0.2)
            self.pool = nn.AvgPool2d(3, 2, "pad", 1)
            self.norm = nn.LayerNorm((8,))
        self.attention = nn.MultiheadAttention(8, 2, batch_first=True)
        self.head = nn.Dense(8, 8)

    def construct(self, images):
        x = self.pool(self.bn(self.conv(images)).tanh()).flatten(start_dim=2).swapaxes(1, 2)
        return self.head(self.norm(x + self.attention(x, x, x)[0]).mean(1))


def main(record):
    net, start = Net().set_train(), section(record, "start/")
    held = {name: dict(net.parameters_and_names())[NAMES.get(name, name)] for name in start}
    for name, tensor in held.items():
        tensor.set_data(mindspore.Tensor(start[name]))

    trained = net.trainable_params()
    if FIXED:
        optimizer = fixes.adam(trained, lr=0.01, eps=1e-4, weight_decay=0.01)
    else:
        optimizer = nn.Adam(trained, 0.01, eps=1e-4, weight_decay=0.01)
    criterion = fixes.cross_entropy if FIXED else nn.CrossEntropyLoss()
    step = mindspore.value_and_grad(lambda x, y: criterion(net(x), y), None, trained)
    images, losses = mindspore.Tensor(record["images"]), []
    for x, y in zip(images, record["labels"], strict=True):
        loss, gradients = step(x, mindspore.Tensor(y, mindspore.int32))
        optimizer(gradients)
        losses.append(loss.item())
    net.set_train(False)
    weights = {name: tensor.asnumpy() for name, tensor in held.items()}
    return compare(record, losses, weights, net(images[0]).asnumpy())


if __name__ == "__main__":
    sys.exit(main(np.load(sys.argv[1])))
