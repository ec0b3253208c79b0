"""Methods of sparse tensors, which are made from dense ones and read back as dense ones."""

from functools import partial
from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    port,
)

COO_SHAPES: dict[str, Any] = {
    "is 2-d": (3, 4),
    "is 1-d": (5,),
    "is 3-d": (2, 3, 4),
    "has a long axis": (2, 131),
    "is empty": edge((0, 3)),
}
# torch wants as many entries in each matrix of a batch, which a random pattern lacks.
CSR_SHAPES = {label: COO_SHAPES[label] for label in ("is 2-d", "has a long axis", "is empty")}
TO_COO = {"torch": "input.to_sparse(sparse_dim)", "paddle": "input.to_sparse_coo(sparse_dim)"}
FROM_ENTRIES = {"torch": "torch.sparse_coo_tensor", "paddle": "paddle.sparse.sparse_coo_tensor"}


def mostly_zero(draw: Draw, shapes: dict[str, Any]) -> Tensor:
    dtype, shape = draw.dtype("input"), draw.shape("input", shapes)
    data = draw.array("input", dtype, shape, (fills.DISTINCT, fills.TINY, fills.NAN_INSIDE))
    scattered = draw.integers("zeros", shape, 2) == 0
    first_row = np.indices(shape)[0] == 0
    patterns = {
        "has scattered zeros": scattered,
        "has a row of zeros": scattered | first_row,
        "has no zeros": False,
        "is all zeros": edge(True),
    }
    zeros = draw.pick("input.pattern", patterns, "data")
    return Tensor(dtypes.rounded(np.where(zeros, np.zeros_like(data), data), dtype), dtype)


def coo(draw: Draw, optional: bool = False) -> Call:
    x = mostly_zero(draw, COO_SHAPES)
    menu: dict[str, Any] = {"is the rank": x.ndim, "is 1": 1}
    if optional:
        menu |= {"is left out": OMIT, "is above the rank": invalid(x.ndim + 1)}
    return Call(input=x, sparse_dim=draw.pick("sparse_dim", menu))


def csr(draw: Draw) -> Call:
    return Call(input=mostly_zero(draw, CSR_SHAPES))


def sparse_case(api: str, signature: str, code: str, makers: dict[str, str] = TO_COO) -> Any:
    """`{}` in the code is the way to make a sparse tensor, which the frameworks spell apart."""
    port(api, "paddle.*", call=code.format(makers["paddle"]))
    return case(api, signature, policy=policy.EXACT, script=code.format(makers["torch"]))


for name in ("indices", "values", "to_dense", "sparse_dim", "dense_dim"):
    sparse_case(f"torch.Tensor.{name}", "(input, sparse_dim)", "{}.$name()")(coo)
for name in ("crow_indices", "col_indices"):
    script = "input.to_sparse_csr().$name()"
    case(f"torch.Tensor.{name}", "(input)", policy=policy.EXACT, script=script)(csr)

ENTRIES = "\nsparse.indices(), sparse.values(), sparse.shape"
case(
    "torch.Tensor.to_sparse",
    "(input, sparse_dim=None)",
    policy=policy.EXACT,
    script="sparse = $api(input) if sparse_dim is None else $api(input, sparse_dim)" + ENTRIES,
)(partial(coo, optional=True))
case(
    "torch.Tensor.to_sparse_coo",
    "(input)",
    policy=policy.EXACT,
    script="sparse = input.to_sparse_coo()" + ENTRIES,
)(lambda draw: Call(input=mostly_zero(draw, COO_SHAPES)))
# Paddle requires the number of sparse axes. In torch they are all sparse.
port(
    "torch.Tensor.to_sparse_coo",
    "paddle.Tensor.to_sparse_coo",
    call="sparse = input.to_sparse_coo(input.ndim)" + ENTRIES,
)
case(
    "torch.Tensor.to_sparse_csr",
    "(input)",
    policy=policy.EXACT,
    script="sparse = input.to_sparse_csr()\nsparse.values(), sparse.to_dense()",
)(csr)

LAID_OUT = 'x = {{"dense": input, "coo": {}, "csr": input.to_sparse_csr()}}[kind]\n'


@case(
    ("torch.Tensor.is_sparse", "torch.Tensor.is_sparse_csr"),
    "(input, kind)",
    script=LAID_OUT.format("input.to_sparse(2)") + "x.$name",
)
def layout(draw: Draw) -> Call:
    x = draw.plain("input", draw.dtype("input", ("float32", "float64", "int64")), (3, 4))
    return Call(input=x, kind=draw.pick("kind", ["coo", "csr", "dense"]))


# Paddle's are methods.
port(
    "torch.Tensor.is_sparse",
    "paddle.*",
    call=LAID_OUT.format("input.to_sparse_coo(2)") + "x.$name()",
)


def entries(draw: Draw) -> Call:
    positions = {
        "has repeats": [[2, 0, 2, 1, 0], [3, 1, 3, 0, 1]],
        "is unsorted": [[2, 0, 1, 0], [3, 2, 0, 1]],
        "is sorted": [[0, 0, 1, 2], [1, 2, 0, 3]],
        "is 1-d": [[2, 0, 2, 2]],
    }
    indices = np.array(draw.pick("indices", positions), "int64")
    dense = draw.pick("values.shape", {"is 1-d": (), "has a dense axis": (2,)}, "shape")
    dtype = draw.dtype("values", dtypes.REAL)
    # Sums of small whole numbers are exact in any order.
    values = dtypes.rounded(draw.integers("values", (indices.shape[1], *dense), 20) + 1, dtype)
    size = [*(3, 4)[: len(indices)], *dense]
    return Call(indices=Tensor(indices, "int64"), values=Tensor(values, dtype), size=size)


BUILT = "sparse = {}(indices, values, size)"
sparse_case(
    "torch.Tensor.coalesce",
    "(indices, values, size)",
    BUILT + ".coalesce()" + ENTRIES,
    FROM_ENTRIES,
)(entries)
sparse_case(
    "torch.Tensor.is_coalesced",
    "(indices, values, size)",
    BUILT + "\nsparse.is_coalesced(), sparse.coalesce().is_coalesced()",
    FROM_ENTRIES,
)(entries)


def masked(draw: Draw) -> Call:
    arguments = coo(draw).arguments
    mask = arguments["input"]
    return Call(dense=draw.plain("dense", mask.dtype, mask.shape), **arguments)


sparse_case(
    "torch.Tensor.sparse_mask", "(dense, input, sparse_dim)", "sparse = $api(dense, {})" + ENTRIES
)(masked)
