"""The network in MindSpore. With --without-fixes it only follows the mapping tables."""

import sys

import mindspore
import numpy as np
from mindspore import nn
from record import compare, start_of

import opdiff_fixes.mindspore as fixes

FIXED = "--without-fixes" not in sys.argv
NAMES = {
    "gamma": "weight",
    "beta": "bias",
    "moving_mean": "running_mean",
    "moving_variance": "running_var",
}


class Net(nn.Cell):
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
            self.conv = nn.Conv2d(3, 8, 3, pad_mode="pad", padding=1, has_bias=True)
            self.bn = nn.BatchNorm2d(8, momentum=1 - 0.2)
            self.pool = nn.AvgPool2d(3, 2, "pad", 1)
            self.attention = nn.MultiheadAttention(8, 2, batch_first=True)
            self.norm = nn.LayerNorm((8,))
            self.head = nn.Dense(8, 8)

    def construct(self, images):
        x = self.pool(self.bn(self.conv(images)).tanh()).flatten(start_dim=2).swapaxes(1, 2)
        return self.head(self.norm(x + self.attention(x, x, x)[0]).mean(1))


def torch_name(name):
    layer, _, tensor = name.rpartition(".")
    return f"{layer}.{NAMES.get(tensor, tensor)}"


def main(path):
    net, record = Net().set_train(), np.load(path)
    fixes.load_torch_weights(net, start_of(path))
    trained = net.trainable_params()
    if FIXED:
        optimizer = fixes.optim.Adam(trained, lr=0.01, eps=1e-4, weight_decay=0.01)
        criterion = fixes.nn.CrossEntropyLoss()
    else:
        optimizer = nn.Adam(trained, 0.01, eps=1e-4, weight_decay=0.01)
        criterion = nn.CrossEntropyLoss()
    step = mindspore.value_and_grad(lambda x, y: criterion(net(x), y), None, trained)
    images, losses = mindspore.Tensor(record["images"]), []
    for x, y in zip(images, record["labels"], strict=True):
        loss, gradients = step(x, mindspore.Tensor(y, mindspore.int32))
        optimizer(gradients)
        losses.append(loss.item())
    net.set_train(False)
    weights = {torch_name(name): x.asnumpy() for name, x in net.state_dict().items()}
    return compare(record, losses, weights, net(images[0]).asnumpy())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
