"""`torch.linalg`, on MindSpore."""

from ._diagonal import diagonal
from ._norms import vector_norm
from ._products import cross, vander
from ._singular import pinv, svd
from ._solvers import inv, lstsq

__all__ = ["cross", "diagonal", "inv", "lstsq", "pinv", "svd", "vander", "vector_norm"]
