"""beta * input + alpha * (a product): addmm and its relatives."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, dtypes, fills, invalid, port, recipe

from .operands import NUMBERS, PRODUCT, SUMMED, Axes, layout, second


def factor(draw: Draw, name: str, dtype: str, zero: bool = True) -> Any:
    options: list[Any] = [OMIT, 2, 0] if zero else [OMIT, 2]
    if dtype != "uint8":
        options.append(-1)
    if dtypes.is_inexact(dtype):
        options.append(0.3)
    if dtype in dtypes.COMPLEX:
        options.append(0.5 + 2j)
    return draw.pick(name, options)


def added(api: str, left: str, right: str, equation: str, broadcasts: bool = True) -> None:
    """`equation` gives the axes of the two factors and of the result."""
    operands, result = equation.split("->")
    ours, theirs = operands.split(",")
    addends: dict[str, Any] = {
        "has the result's shape": result,
        "has size 1 on the last axis": f"{result[:-1]}1",
        "is 0-d": "",
        "does not broadcast": invalid(f"{result[:-1]}x"),
    }
    if len(result) > 1:
        addends |= {"is 1-d": result[-1], "has size 1 on the first axis": f"1{result[1:]}"}
    if len(result) > 2:
        addends["is 2-d"] = result[1:]
    partners = {"fits": theirs, "has another size": invalid(f"x{theirs[1:]}")}

    @case(api, f"(input, {left}, {right}, beta=1, alpha=1)", policy=PRODUCT)
    def generate(draw: Draw) -> Call:
        axes = Axes(draw, left, equation)
        dtype = draw.dtype(left, NUMBERS)
        alpha = factor(draw, "alpha", dtype)
        # With alpha=0 a BLAS may skip the product and its NaN. torch documents that for beta only.
        kinds = fills.FINITE if alpha == 0 else SUMMED
        a = draw.tensor(left, dtype=dtype, shape=axes(ours), values=kinds)
        b = second(draw, right, dtype, axes(layout(draw, right, partners)), (fills.DISTINCT,))
        # With an empty matrix torch.addmv forgets to broadcast.
        varied = broadcasts and (a.data.size > 0 or len(result) > 1)
        shape = axes(layout(draw, "input", addends if varied else result))
        values = (fills.DISTINCT, fills.NAN_FIRST, fills.INFINITY)
        # With a beta of 0 as well, torch returns stray memory here.
        strays = api == "torch.baddbmm" and dtype == "bfloat16" and alpha == 0
        return Call(
            input=draw.tensor("input", dtype=dtype, shape=shape, values=values, signed=False),
            **{left: a, right: b},
            beta=factor(draw, "beta", dtype, zero=not strays),
            alpha=alpha,
        )


added("torch.addmm", "mat1", "mat2", "mk,kn->mn")
added("torch.addmv", "mat", "vec", "mk,k->m")
added("torch.addr", "vec1", "vec2", "m,n->mn")
added("torch.addbmm", "batch1", "batch2", "bmk,bkn->mn")
# torch resizes a smaller receiver here, and does not document it.
added("torch.Tensor.addbmm_", "batch1", "batch2", "bmk,bkn->mn", broadcasts=False)
added("torch.baddbmm", "batch1", "batch2", "bmk,bkn->bmn")

PADDLE_PRODUCTS = {
    "addmv": "paddle.mm(mat, vec)",
    "addr": "paddle.outer(vec1, vec2)",
    "addbmm": "paddle.matmul(batch1, batch2).sum(0).astype(input.dtype)",
    "baddbmm": "paddle.matmul(batch1, batch2)",
}
# For these two a table names the product alone, as one step of the conversion.
STEPS = {"addmv": "paddle.mm", "addr": "paddle.outer"}

for name, product in PADDLE_PRODUCTS.items():
    steps = f"product = alpha * {product}\n"
    total = "beta * input + product if beta else product"
    forms = {
        (f"torch.{name}", f"torch.Tensor.{name}"): steps + total,
        (f"torch.Tensor.{name}_",): f"{steps}input[...] = {total}\ninput",
    }
    for apis, code in forms.items():
        recipe(apis, "paddle", code)
        if name in STEPS:
            port(apis, STEPS[name], call=code)
