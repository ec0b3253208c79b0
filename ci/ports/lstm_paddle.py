"""The LSTM model on Paddle, in its own layers. Its mask has the other polarity."""

import paddle
import paddle.nn.functional as F
from feeding import CLASSES, WORDS, sequences
from paddle import nn


class Tagger(nn.Layer):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(WORDS, 12)
        self.lstm = nn.LSTM(12, 16, num_layers=2)
        self.norm = nn.LayerNorm(16)
        self.query = nn.Linear(16, 16)
        self.classifier = nn.Linear(16, CLASSES)

    def forward(self, ids):
        states, _ = self.lstm(self.embed(ids))
        states = self.norm(states)
        scores = paddle.matmul(self.query(states), states, transpose_y=True) / 4
        is_seen = paddle.tril(paddle.ones([7, 7])).astype("bool")
        scores = paddle.where(is_seen, scores, paddle.full_like(scores, -1e9))
        weights = F.softmax(scores, axis=-1)
        weights = F.dropout(weights, 0.1, training=self.training)
        mixed = F.gelu(paddle.matmul(weights, states))
        return self.classifier(mixed[:, -1])


model = Tagger()
criterion = nn.CrossEntropyLoss()
optimizer = paddle.optimizer.AdamW(0.01, parameters=model.parameters(), weight_decay=0.05)
for batch in sequences():
    ids, labels = map(paddle.to_tensor, batch)
    loss = criterion(model(ids), labels)
    optimizer.clear_grad()
    loss.backward()
    optimizer.step()
model.eval()
with paddle.no_grad():
    print(model(ids).argmax(1))
