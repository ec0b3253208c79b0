"""Running sums, products and extremes, differences and integrals."""

from functools import partial
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    DType,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    shapes,
)

from .operands import (
    LARGE,
    MODERATE,
    ORDERED,
    accumulated,
    length,
    numeric_partner,
    reduced,
)

WITH_AN_AXIS = {**shapes(1, 2, 3, 4), "is 0-d": invalid(())}


def running(near: float, draw: Draw) -> Call:
    x, dtype = accumulated(draw, shape=LARGE, near=near)
    return Call(input=x, dim=draw.axis("dim", x.ndim), dtype=dtype)


def running_in_place(draw: Draw) -> Call:
    x = reduced(draw)
    other = DType("float32" if x.dtype == "float64" else "float64")
    menu = {"is left out": OMIT, "is the input's": DType(x.dtype), "is another": invalid(other)}
    return Call(input=x, dim=draw.axis("dim", x.ndim), dtype=draw.pick("dtype", menu))


for name, near in {"cumsum": 0.1, "cumprod": 1}.items():
    case(f"torch.{name}", "(input, dim, dtype=None)")(partial(running, near))
    case(f"torch.Tensor.{name}_", "(input, dim, dtype=None)")(running_in_place)


@case("torch.logcumsumexp", "(input, dim)", policy=policy.LOG_PROBABILITY)
def logcumsumexp(draw: Draw) -> Call:
    # Not complex: torch does not say on which branch of the logarithm the result lies.
    x = reduced(draw, dtypes.FLOATS, LARGE)
    return Call(input=x, dim=draw.axis("dim", x.ndim))


def running_extreme(draw: Draw) -> Call:
    x = reduced(draw, ORDERED)
    return Call(input=x, dim=draw.axis("dim", x.ndim))


# torch does not say which of equal extremes an index names. It must be one that was reached.
REACHED = """
values, indices = np.atleast_1d(*result)
reached = np.moveaxis(indices, dim, -1) <= np.arange(indices.shape[dim])
values, np.take_along_axis(np.atleast_1d(input), indices, dim), reached
"""
for name in ("cummax", "cummin"):
    case(f"torch.{name}", "(input, dim)", policy=policy.EXACT, view=REACHED)(running_extreme)


def extension(draw: Draw, name: str, x: Tensor, dim: Any) -> Any:
    """A tensor to join to `x` along `dim`."""
    count = draw.pick(name, {"is left out": 0, "has one slice": 1, "has two slices": 2})
    axis = -1 if dim is OMIT else dim
    if not count or not -x.ndim <= axis < x.ndim:
        return OMIT
    shape = list(x.shape)
    shape[axis] = count
    wider = "float32" if x.dtype == "float64" else "float64"
    menu = {"has the same dtype": x.dtype, "has another float dtype": wider}
    return draw.plain(name, draw.pick(f"{name}.dtype", menu, "dtype"), tuple(shape))


@case("torch.diff", "(input, n=1, dim=-1, prepend=None, append=None)")
def diff(draw: Draw) -> Call:
    x = draw.tensor("input", shape=WITH_AN_AXIS)
    dim = draw.axis("dim", x.ndim, optional=True)
    return Call(
        input=x,
        n=draw.pick("n", [OMIT, 1, 2, 3, edge(0), edge(6), invalid(-1)]),
        dim=dim,
        prepend=extension(draw, "prepend", x, dim),
        append=extension(draw, "append", x, dim),
    )


def integral(draw: Draw) -> Call:
    numbers = (*dtypes.REAL, *dtypes.COMPLEX)
    y = draw.tensor("y", dtype=numbers, shape=WITH_AN_AXIS, values=MODERATE)
    dim = draw.axis("dim", y.ndim, optional=True)
    menu: dict[str, Any] = {
        "is left out": None,
        "is 1-d": (length(y, dim),),
        "has the shape of y": y.shape,
        "has the wrong length": invalid((length(y, dim) + 2,)),
    }
    if y.ndim > 1:
        menu["has size 1 on the first axis"] = (1, *y.shape[1:])
    shape = draw.pick("x", menu)
    if shape is None:
        return Call(y=y, dx=draw.pick("dx", [OMIT, 0.3, 2, -1.5, edge(0.0)]), dim=dim)
    dtype = numeric_partner(draw, "x", y)
    x = draw.tensor(
        "x", dtype=dtype, shape=shape, values=(fills.DISTINCT, fills.TIES), signed=False
    )
    return Call(y=y, x=x, dim=dim)


INTEGRAL = "(y, x=None, dx=1, dim=-1)"
case(("torch.trapezoid", "torch.trapz"), INTEGRAL)(integral)
case("torch.cumulative_trapezoid", INTEGRAL)(integral)
