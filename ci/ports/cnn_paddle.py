"""The residual network on Paddle, in its own layers but for one."""

import paddle
import paddle.nn.functional as F
from feeding import CLASSES, pictures
from paddle import nn

import opdiff_fixes.paddle as fixes


class Residual(nn.Layer):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2D(8, 8, 3, padding=1, bias_attr=False)
        self.norm = fixes.nn.BatchNorm2d(8, momentum=0.2)
        self.act = nn.LeakyReLU(0.1)

    def forward(self, x):
        y = self.norm(self.conv(x))
        return self.act(y + x)


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2D(3, 8, 3, padding=1), nn.ReLU(), nn.MaxPool2D(2))
        self.block = Residual()
        self.pool = nn.AvgPool2D(3, 2, 1, exclusive=False)
        self.mix = self.create_parameter([8, 8])
        self.drop = nn.Dropout(0.25)
        self.head = nn.Linear(8, CLASSES)

    def forward(self, images):
        x = self.pool(self.block(self.stem(images)))
        features = x.mean(axis=[2, 3])
        mixed = paddle.matmul(features, self.mix)
        return self.head(self.drop(mixed))


model = Net()
optimizer = paddle.optimizer.Momentum(0.1, 0.9, model.parameters(), weight_decay=0.01)
for batch in pictures():
    images, labels = map(paddle.to_tensor, batch)
    loss = F.cross_entropy(model(images), labels)
    optimizer.clear_grad()
    loss.backward()
    optimizer.step()
model.eval()
with paddle.no_grad():
    print(model(images).argmax(1))
