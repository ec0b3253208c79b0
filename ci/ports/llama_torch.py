"""A small Llama: grouped attention, tied weights, left padding and clipped AdamW."""

import torch
import torch.nn.functional as F
from feeding import SEED, WORDS, keep, sentences
from torch import nn

WIDTH, HEADS, GROUPS, DEPTH = 32, 4, 2, 8


class RMSNorm(nn.Module):
    def __init__(self, eps=1e-6):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(WIDTH))
        self.eps = eps

    def forward(self, x):
        variance = (x * x).mean(-1, keepdim=True)
        normed = x * torch.rsqrt(variance + self.eps)
        return self.weight * normed


def rotated(x):
    rates = torch.exp(torch.arange(0.0, DEPTH, 2) * -0.5)
    angles = torch.arange(0.0, x.shape[2]).unsqueeze(1) * rates
    angles = torch.cat([angles, angles], -1)
    turned = torch.cat([-x[..., DEPTH // 2 :], x[..., : DEPTH // 2]], -1)
    return x * torch.cos(angles) + turned * torch.sin(angles)


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.q_proj = nn.Linear(WIDTH, HEADS * DEPTH, bias=False)
        self.k_proj = nn.Linear(WIDTH, GROUPS * DEPTH, bias=False)
        self.v_proj = nn.Linear(WIDTH, GROUPS * DEPTH, bias=False)
        self.o_proj = nn.Linear(HEADS * DEPTH, WIDTH, bias=False)

    def forward(self, x, sees):
        shape = (*x.shape[:2], -1, DEPTH)
        q = rotated(torch.transpose(self.q_proj(x).reshape(shape), 1, 2))
        k = rotated(torch.transpose(self.k_proj(x).reshape(shape), 1, 2))
        v = torch.transpose(self.v_proj(x).reshape(shape), 1, 2)
        mixed = F.scaled_dot_product_attention(q, k, v, attn_mask=sees, enable_gqa=True)
        return self.o_proj(torch.transpose(mixed, 1, 2).reshape(x.shape))


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = RMSNorm()
        self.attention = Attention()
        self.second = RMSNorm()
        self.gate = nn.Linear(WIDTH, 48, bias=False)
        self.up = nn.Linear(WIDTH, 48, bias=False)
        self.down = nn.Linear(48, WIDTH, bias=False)

    def forward(self, x, sees):
        x = x + self.attention(self.first(x), sees)
        normed = self.second(x)
        inner = F.silu(self.gate(normed)) * self.up(normed)
        return x + self.down(inner)


class Llama(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(WORDS, WIDTH, padding_idx=0)
        self.blocks = nn.ModuleList([Block(), Block()])
        self.norm = RMSNorm()
        self.head = nn.Linear(WIDTH, WORDS, bias=False)
        self.head.weight = self.embed.weight

    def forward(self, ids, is_real):
        places = torch.arange(ids.shape[1])
        is_earlier = places.unsqueeze(1) >= places
        sees = is_earlier & is_real[:, None, None, :]
        x = self.embed(ids)
        for block in self.blocks:
            x = block(x, sees)
        return self.head(self.norm(x))


torch.manual_seed(SEED)
model, seen = Llama(), {}
nn.init.normal_(model.embed.weight, std=0.1)
keep("start", {name: x.numpy() for name, x in model.state_dict().items()})
optimizer = torch.optim.AdamW(model.parameters(), lr=0.01, eps=1e-6, weight_decay=0.1)
for step, batch in enumerate(sentences()):
    ids, is_real, labels = map(torch.tensor, batch)
    logits = model(ids, is_real)
    loss = F.cross_entropy(logits.reshape(-1, WORDS), labels.reshape(-1))
    optimizer.zero_grad()
    loss.backward()
    seen |= {f"{step} logits": logits.detach().numpy(), f"{step} loss": loss.item()}
    seen |= {f"{step} {n} gradient": x.grad.numpy().copy() for n, x in model.named_parameters()}
    nn.utils.clip_grad_norm_(model.parameters(), 0.5)
    optimizer.step()
    seen |= {f"{step} {n}": x.detach().numpy().copy() for n, x in model.named_parameters()}
keep("torch", seen)
