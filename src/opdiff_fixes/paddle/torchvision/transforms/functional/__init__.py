"""`torchvision.transforms.functional`, on Paddle."""

from ._functions import affine, center_crop, crop, pad, perspective, resize, rotate

__all__ = ["affine", "center_crop", "crop", "pad", "perspective", "resize", "rotate"]
