"""The schedulers, which need no framework."""

from ...._shared import cyclic_schedulers, schedulers

LRScheduler = schedulers.LRScheduler
CosineAnnealingLR = schedulers.CosineAnnealingLR
ExponentialLR = schedulers.ExponentialLR
LambdaLR = schedulers.LambdaLR
LinearLR = schedulers.LinearLR
MultiplicativeLR = schedulers.MultiplicativeLR
MultiStepLR = schedulers.MultiStepLR
ReduceLROnPlateau = schedulers.ReduceLROnPlateau
StepLR = schedulers.StepLR
CyclicLR = cyclic_schedulers.CyclicLR
OneCycleLR = cyclic_schedulers.OneCycleLR
