"""The residual network on MindSpore, in its own layers."""

import mindspore
from feeding import CLASSES, pictures
from mindspore import nn, ops
from mindspore.experimental import optim


class Residual(nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(8, 8, 3, pad_mode="pad", padding=1)
        self.norm = nn.BatchNorm2d(8, momentum=0.8)
        self.act = nn.LeakyReLU(0.1)

    def construct(self, x):
        y = self.norm(self.conv(x))
        return self.act(y + x)


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        first = nn.Conv2d(3, 8, 3, pad_mode="pad", padding=1, has_bias=True)
        self.stem = nn.SequentialCell(first, nn.ReLU(), nn.MaxPool2d(2, 2))
        self.block = Residual()
        self.pool = nn.AvgPool2d(3, 2, "pad", 1)
        self.mix = mindspore.Parameter(ops.zeros((8, 8)))
        self.drop = nn.Dropout(p=0.25)
        self.head = nn.Dense(8, CLASSES)

    def construct(self, images):
        x = self.pool(self.block(self.stem(images)))
        features = x.mean(axis=(2, 3))
        mixed = ops.matmul(features, self.mix)
        return self.head(self.drop(mixed))


def loss_of(images, labels):
    return ops.cross_entropy(model(images), labels.astype(mindspore.int32))


model = Net()
model.set_train()
optimizer = optim.SGD(model.trainable_params(), 0.1, momentum=0.9, weight_decay=0.01)
with_gradients = mindspore.value_and_grad(loss_of, None, optimizer.parameters)
for batch in pictures():
    images, labels = map(mindspore.Tensor, batch)
    loss, gradients = with_gradients(images, labels)
    optimizer(gradients)
model.set_train(False)
print(model(images).argmax(1))
