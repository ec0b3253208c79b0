"""distilgpt2, trained for three steps without dropout. It needs ci/models/requirements.txt."""

import numpy as np
import torch
import torch.nn.functional as F
from transformers import GPT2LMHeadModel

model = GPT2LMHeadModel.from_pretrained("distilbert/distilgpt2", use_kernels=False).eval()
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
for batch in np.random.default_rng(0).integers(50257, size=(3, 2, 33)):
    ids = torch.tensor(batch)
    logits = model(ids[:, :-1], use_cache=False).logits
    loss = F.cross_entropy(logits.reshape(-1, 50257), ids[:, 1:].reshape(-1))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
