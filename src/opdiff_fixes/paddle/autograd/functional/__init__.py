"""`torch.autograd.functional`, on Paddle."""

from ._jacobians import hessian, jacobian

__all__ = ["hessian", "jacobian"]
