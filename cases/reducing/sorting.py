"""Sorting, and the greatest elements in order.

Unless a sort is stable, torch leaves the order of ties open. Indices are therefore judged by the
elements that they select, and by naming none twice.
"""

from opdiff.declare import Call, Draw, case, dtypes, edge, invalid, policy, port, recipe

from .operands import ORDERED, length, reduced

SORT = "(input, dim=-1, descending=False, stable=False)"
ORDER = """
selected = np.take_along_axis(np.atleast_1d(input), indices, dim)
positions = indices if stable else np.sort(indices, dim)
"""


def sort(draw: Draw) -> Call:
    x = reduced(draw, ORDERED)
    return Call(
        input=x,
        dim=draw.axis("dim", x.ndim, optional=True),
        descending=draw.flag("descending"),
        stable=draw.flag("stable"),
    )


SORTED = f"values, indices = np.atleast_1d(*result){ORDER}values, selected, positions"
ARGSORTED = f"indices = np.atleast_1d(result){ORDER}selected, positions"
case("torch.sort", SORT, policy=policy.EXACT, view=SORTED)(sort)
case("torch.argsort", SORT, policy=policy.EXACT, view=ARGSORTED)(sort)


@case("torch.msort", "(input)", policy=policy.EXACT)
def msort(draw: Draw) -> Call:
    return Call(input=reduced(draw, ORDERED))


port("torch.msort", "paddle.sort", call="paddle.sort(input, axis=0)")
recipe("torch.Tensor.msort", "paddle", "paddle.sort(input, axis=0)")

TOP = """
values, indices = np.atleast_1d(*result)
if not sorted:
    order = np.argsort(values, dim)
    values, indices = (np.take_along_axis(part, order, dim) for part in (values, indices))
distinct = np.diff(np.sort(indices, dim), axis=dim) > 0
values, np.take_along_axis(np.atleast_1d(input), indices, dim), distinct
"""


@case("torch.topk", "(input, k, dim=-1, largest=True, sorted=True)", policy=policy.EXACT, view=TOP)
def topk(draw: Draw) -> Call:
    x = reduced(draw, dtypes.REAL)
    dim = draw.axis("dim", x.ndim, optional=True)
    size = length(x, dim)
    counts = {
        "is about half the length": (size + 1) // 2,
        "is 1": 1,
        "is the length": size,
        "is 0": edge(0),
        "is above the length": invalid(size + 1),
        "is -1": invalid(-1),
    }
    k = draw.pick("k", counts)
    return Call(input=x, k=k, dim=dim, largest=draw.flag("largest"), sorted=draw.flag("sorted"))
