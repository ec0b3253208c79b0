"""An LSTM with attention over its steps, which is written out and has dropout."""

import torch
import torch.nn.functional as F
from feeding import CLASSES, SEED, WORDS, sequences
from torch import nn


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(WORDS, 12)
        self.lstm = nn.LSTM(12, 16, num_layers=2, batch_first=True)
        self.norm = nn.LayerNorm(16)
        self.query = nn.Linear(16, 16)
        self.head = nn.Linear(16, CLASSES)

    def forward(self, ids):
        states, _ = self.lstm(self.embed(ids))
        states = self.norm(states)
        scores = self.query(states) @ states.transpose(1, 2) / 4
        is_later = torch.ones(7, 7).triu(1).bool()
        scores = scores.masked_fill(is_later, float("-inf"))
        weights = F.softmax(scores, dim=-1)
        weights = F.dropout(weights, 0.1, self.training)
        mixed = F.gelu(weights @ states)
        return self.head(mixed[:, -1])


torch.manual_seed(SEED)
model, criterion = Tagger(), nn.CrossEntropyLoss()
optimizer = torch.optim.AdamW(model.parameters(), lr=0.01, weight_decay=0.05)
for batch in sequences():
    ids, labels = map(torch.tensor, batch)
    loss = criterion(model(ids), labels)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
model.eval()
with torch.no_grad():
    print(model(ids).argmax(1))
