"""Transforms of PIL images and numpy arrays, as `mindspore.dataset` passes them.

A uint8 array has its channels last, as PIL's pixels. An array of floats stands for torch's tensor,
and has them first.
"""

from ...._shared.images import drawn, fixed, resizing

InterpolationMode = resizing.InterpolationMode

CenterCrop = fixed.CenterCrop
Compose = fixed.Compose
Normalize = fixed.Normalize
Pad = fixed.Pad
Resize = fixed.Resize

ColorJitter = drawn.ColorJitter
GaussianBlur = drawn.GaussianBlur
RandomAffine = drawn.RandomAffine
RandomHorizontalFlip = drawn.RandomHorizontalFlip
RandomPerspective = drawn.RandomPerspective
RandomResizedCrop = drawn.RandomResizedCrop
RandomRotation = drawn.RandomRotation
RandomVerticalFlip = drawn.RandomVerticalFlip
