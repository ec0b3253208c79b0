"""The small Llama on Paddle, written with the library."""

import paddle
from feeding import FOLDER, WORDS, keep, sentences

import opdiff_fixes.paddle as fixes
from opdiff_fixes.paddle import nn
from opdiff_fixes.paddle.nn import functional as F

WIDTH, HEADS, GROUPS, DEPTH = 32, 4, 2, 8


class RMSNorm(nn.Module):
    def __init__(self, eps=1e-6):
        super().__init__()
        self.weight = nn.Parameter(fixes.ones(WIDTH))
        self.eps = eps

    def forward(self, x):
        variance = (x * x).mean(-1, keepdim=True)
        normed = x * fixes.rsqrt(variance + self.eps)
        return self.weight * normed


def rotated(x):
    rates = fixes.exp(fixes.arange(0.0, DEPTH, 2) * -0.5)
    angles = fixes.arange(0.0, x.shape[2]).unsqueeze(1) * rates
    angles = fixes.cat([angles, angles], -1)
    turned = fixes.cat([-x[..., DEPTH // 2 :], x[..., : DEPTH // 2]], -1)
    return x * fixes.cos(angles) + turned * fixes.sin(angles)


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.q_proj = nn.Linear(WIDTH, HEADS * DEPTH, bias=False)
        self.k_proj = nn.Linear(WIDTH, GROUPS * DEPTH, bias=False)
        self.v_proj = nn.Linear(WIDTH, GROUPS * DEPTH, bias=False)
        self.o_proj = nn.Linear(HEADS * DEPTH, WIDTH, bias=False)

    def forward(self, x, sees):
        shape = (*x.shape[:2], -1, DEPTH)
        q = rotated(fixes.transpose(self.q_proj(x).reshape(shape), 1, 2))
        k = rotated(fixes.transpose(self.k_proj(x).reshape(shape), 1, 2))
        v = fixes.transpose(self.v_proj(x).reshape(shape), 1, 2)
        mixed = F.scaled_dot_product_attention(q, k, v, attn_mask=sees, enable_gqa=True)
        return self.o_proj(fixes.transpose(mixed, 1, 2).reshape(x.shape))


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
        places = fixes.arange(ids.shape[1])
        is_earlier = places.unsqueeze(1) >= places
        sees = is_earlier & is_real[:, None, None, :]
        x = self.embed(ids)
        for block in self.blocks:
            x = block(x, sees)
        return self.head(self.norm(x))


model, seen = Llama(), {}
if FOLDER:
    fixes.load_torch_weights(model, FOLDER / "start.npz")
optimizer = fixes.optim.AdamW(model.parameters(), lr=0.01, eps=1e-6, weight_decay=0.1)
for step, batch in enumerate(sentences()):
    ids, is_real, labels = map(paddle.to_tensor, batch)
    logits = model(ids, is_real)
    loss = F.cross_entropy(logits.reshape([-1, WORDS]), labels.reshape([-1]))
    optimizer.zero_grad()
    loss.backward()
    seen |= {f"{step} logits": logits.numpy(), f"{step} loss": loss.item()}
    for name, weight in model.named_parameters() if FOLDER else ():
        seen[f"{step} {name} gradient"] = weight.grad.numpy()
    nn.utils.clip_grad_norm_(model.parameters(), 0.5)
    optimizer.step()
    seen |= {f"{step} {n}": x.numpy() for n, x in model.named_parameters()}
keep("paddle", seen)
