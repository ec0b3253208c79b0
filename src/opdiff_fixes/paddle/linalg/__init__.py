"""`torch.linalg`, on Paddle."""

from ._diagonal import diagonal
from ._elimination import cholesky_ex, inv_ex, lu, lu_factor_ex, slogdet
from ._norms import norm, vector_norm
from ._products import cross, vander
from ._solvers import householder_product, lstsq, pinv, qr, solve_triangular
from ._spectral import eig, eigh, eigvals, eigvalsh, svd, svdvals

__all__ = [
    "cholesky_ex",
    "cross",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "householder_product",
    "inv_ex",
    "lstsq",
    "lu",
    "lu_factor_ex",
    "norm",
    "pinv",
    "qr",
    "slogdet",
    "solve_triangular",
    "svd",
    "svdvals",
    "vander",
    "vector_norm",
]
