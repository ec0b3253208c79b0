"""Training steps of a small transformer, to measure `opdiff trace`. Usage: transformer.py STEPS"""

import math
import sys

import torch
import torch.nn.functional as F
from torch import nn

WORDS, WIDTH, HEADS, LENGTH = 500, 64, 4, 32


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)

    def forward(self, x):
        parts = self.qkv(self.norm(x)).chunk(3, dim=-1)
        q, k, v = (part.reshape(len(x), LENGTH, HEADS, -1).transpose(1, 2) for part in parts)
        scores = q @ k.transpose(-2, -1) / math.sqrt(WIDTH // HEADS)
        later = torch.ones(LENGTH, LENGTH, dtype=torch.bool).triu(1)
        mixed = F.softmax(scores.masked_fill(later, -math.inf), dim=-1) @ v
        return x + F.gelu(mixed.transpose(1, 2).reshape(x.shape))


torch.manual_seed(0)
encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(WIDTH, HEADS, 128, batch_first=True), 2)
net = nn.Sequential(nn.Embedding(WORDS, WIDTH), Attention(), encoder, nn.Linear(WIDTH, WORDS))
optimizer = torch.optim.AdamW(net.parameters(), lr=1e-3)
for _ in range(int(sys.argv[1])):
    tokens = torch.randint(0, WORDS, (4, LENGTH + 1))
    optimizer.zero_grad()
    loss = F.cross_entropy(net(tokens[:, :-1]).flatten(0, 1), tokens[:, 1:].flatten())
    loss.backward()
    optimizer.step()
print("loss", loss.item())
