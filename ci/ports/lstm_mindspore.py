"""The LSTM model on MindSpore, in its own layers."""

import mindspore
from feeding import CLASSES, WORDS, sequences
from mindspore import nn, ops
from mindspore.experimental import optim


class Tagger(nn.Cell):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(WORDS, 12)
        self.lstm = nn.LSTM(12, 16, num_layers=2, batch_first=True)
        self.norm = nn.LayerNorm((16,), epsilon=1e-5)
        self.query = nn.Dense(16, 16)
        self.head = nn.Dense(16, CLASSES)

    def construct(self, ids):
        states, _ = self.lstm(self.embed(ids))
        states = self.norm(states)
        logits = ops.matmul(self.query(states), states.swapaxes(1, 2)) / 4
        future = ops.triu(ops.ones((7, 7)), 1).bool()
        logits = logits.masked_fill(future, -1e9)
        shares = ops.softmax(logits, -1)
        shares = ops.dropout(shares, 0.1, self.training)
        mixed = ops.gelu(ops.matmul(shares, states))
        return self.head(mixed[:, -1])


def loss_of(ids, labels):
    return criterion(model(ids), labels.astype(mindspore.int32))


model = Tagger()
criterion = nn.CrossEntropyLoss()
model.set_train()
optimizer = optim.AdamW(model.trainable_params(), lr=0.01, weight_decay=0.05)
with_gradients = mindspore.value_and_grad(loss_of, None, optimizer.parameters)
for batch in sequences():
    ids, labels = map(mindspore.Tensor, batch)
    loss, gradients = with_gradients(ids, labels)
    optimizer(gradients)
model.set_train(False)
print(model(ids).argmax(1))
