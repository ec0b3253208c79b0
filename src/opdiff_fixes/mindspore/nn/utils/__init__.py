"""`torch.nn.utils`, on MindSpore."""

from ._clipping import clip_grad_norm_

__all__ = ["clip_grad_norm_"]
