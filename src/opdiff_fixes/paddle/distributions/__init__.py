"""`torch.distributions`, on Paddle."""

from ._continuous import Chi2, Gamma, LogNormal, Normal, Uniform
from ._discrete import Bernoulli, Categorical, Geometric
from ._divergences import kl_divergence
from ._families import ExponentialFamily
from ._multivariate import MultivariateNormal
from ._transforms import AbsTransform, AffineTransform, IndependentTransform

__all__ = [
    "AbsTransform",
    "AffineTransform",
    "Bernoulli",
    "Categorical",
    "Chi2",
    "ExponentialFamily",
    "Gamma",
    "Geometric",
    "IndependentTransform",
    "LogNormal",
    "MultivariateNormal",
    "Normal",
    "Uniform",
    "kl_divergence",
]
