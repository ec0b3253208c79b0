"""distilgpt2 on Paddle, under the names of transformers."""

import numpy as np
import paddle
from paddle import nn

import opdiff_fixes.paddle as fixes
from opdiff_fixes.paddle.nn import functional as F

WORDS, WIDTH, HEADS = 50257, 768, 12


class Attention(nn.Layer):
    def __init__(self):
        super().__init__()
        self.c_attn, self.c_proj = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, x):
        parts = self.c_attn(x).chunk(3, -1)
        q, k, v = (p.reshape([*x.shape[:2], HEADS, -1]).transpose([0, 2, 1, 3]) for p in parts)
        mixed = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        return self.c_proj(mixed.transpose([0, 2, 1, 3]).reshape(x.shape))


class MLP(nn.Layer):
    def __init__(self):
        super().__init__()
        self.c_fc, self.c_proj = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, x):
        return self.c_proj(F.gelu(self.c_fc(x), approximate="tanh"))


class Block(nn.Layer):
    def __init__(self):
        super().__init__()
        self.ln_1, self.attn = nn.LayerNorm(WIDTH), Attention()
        self.ln_2, self.mlp = nn.LayerNorm(WIDTH), MLP()

    def forward(self, x):
        x = x + self.attn(self.ln_1(x))
        return x + self.mlp(self.ln_2(x))


class Transformer(nn.Layer):
    def __init__(self):
        super().__init__()
        self.wte, self.wpe = nn.Embedding(WORDS, WIDTH), nn.Embedding(1024, WIDTH)
        self.h = nn.LayerList([Block() for _ in range(6)])
        self.ln_f = nn.LayerNorm(WIDTH)

    def forward(self, ids):
        x = self.wte(ids) + self.wpe(paddle.arange(ids.shape[1]).unsqueeze(0))
        for block in self.h:
            x = block(x)
        return self.ln_f(x)


class GPT2(nn.Layer):
    def __init__(self):
        super().__init__()
        self.transformer = Transformer()

    def forward(self, ids):
        return F.linear(self.transformer(ids), self.transformer.wte.weight)


model = GPT2()
optimizer = fixes.optim.AdamW(model.parameters(), lr=1e-4)
for batch in np.random.default_rng(0).integers(WORDS, size=(3, 2, 33)):
    ids = paddle.to_tensor(batch)
    logits = model(ids[:, :-1])
    loss = F.cross_entropy(logits.reshape([-1, WORDS]), ids[:, 1:].reshape([-1]))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
