"""Transforms of PIL images, uint8 arrays with the channels last, and tensors in torch's layout."""

from ...._shared.images import drawn, fixed, resizing
from ..._support.planes import accept_tensors

accept_tensors()

InterpolationMode = resizing.InterpolationMode

CenterCrop = fixed.CenterCrop
Compose = fixed.Compose
Grayscale = fixed.Grayscale
Normalize = fixed.Normalize
Pad = fixed.Pad
Resize = fixed.Resize

ColorJitter = drawn.ColorJitter
RandomAffine = drawn.RandomAffine
RandomCrop = drawn.RandomCrop
RandomPerspective = drawn.RandomPerspective
RandomResizedCrop = drawn.RandomResizedCrop
RandomRotation = drawn.RandomRotation
