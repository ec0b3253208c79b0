"""Making, moving and describing tensors."""

from table import timed, untimed


def both(entry: str, arguments: str, paddle: str, mindspore: str, **more: str) -> None:
    timed(entry, arguments, paddle=paddle, mindspore=mindspore, backward=True, **more)


def made(entry: str, arguments: str, paddle: str, mindspore: str, **more: str) -> None:
    """It has no gradient."""
    timed(entry, arguments, paddle=paddle, mindspore=mindspore, backward=False, **more)


untimed(
    "finfo get_default_dtype is_floating_point no_grad requires_grad_ manual_seed",
    "It reads or sets a flag, or describes a dtype.",
)
untimed("empty empty_like", "It only allocates.")

SIZE = "(B, T, 4 * H)"
for name in ("zeros", "ones"):
    made(name, SIZE, f".{name}({SIZE})", f".mint.{name}({SIZE})")
    made(f"{name}_like", "(x)", f".{name}_like(x)", f".ops.{name}_like(x)")
for name in ("rand", "randn"):
    made(name, SIZE, f".{name}({SIZE})", f".ops.{name}({SIZE})")
made("new_zeros", "(x, B, T, 4 * H)", "", f"x.new_zeros({SIZE})")
made(
    "full",
    f"({SIZE}, -1e9)",
    f".full({SIZE}, -1e9)",
    f".ops.full({SIZE}, -1e9, dtype=mindspore.float32)",
)
made("full_like", "(x, 0.5)", ".full_like(x, 0.5)", ".ops.full_like(x, 0.5)")
made("eye", "(H)", ".eye(H)", ".ops.eye(H)")
made("arange", "(V)", ".arange(V)", ".ops.arange(V)")
made("linspace", "(0, 0.1, V)", ".linspace(0, 0.1, V)", ".ops.linspace(0, 0.1, V)")
made(
    "randperm",
    "(V)",
    ".randperm(V)",
    ".ops.randperm(V, seed=-1)",
    why_mindspore="It shuffles a range, since the native kernel ignores the global seed.",
)
made(
    "multinomial",
    "(shares, 1)",
    ".multinomial(shares, 1)",
    ".ops.multinomial(shares, 1)",
    shares="floats(B, V)",
)
for name in ("tensor", "as_tensor"):
    made(name, "(rows)", ".to_tensor(rows)", ".tensor(rows)", setup="rows = [[1] * T] * B")
made("tolist", "(ids)", "ids.tolist()", "")
made("copy_", "(x, y)", "x.copy_(y)", "x.copy_(y)")
both("type", "(x, paddle.float16)", "x.astype(paddle.float16)", "")

both("reshape", "(x, (B, T, 4, H))", ".reshape(x, (B, T, 4, H))", ".mint.reshape(x, (B, T, 4, H))")
both("flatten", "(images, 1)", ".flatten(images, 1)", ".mint.flatten(images, 1)")
both("nn.Flatten", "()(images)", ".nn.Flatten()(images)", ".nn.Flatten()(images)")
both("nn.Unfold", "(3)(images)", ".nn.Unfold(3)(images)", ".ops.unfold(images, 3)")
both("transpose", "(x, 1, 2)", ".transpose(x, [0, 2, 1])", ".mint.transpose(x, 1, 2)")
both("permute", "(x, (0, 2, 1))", ".transpose(x, [0, 2, 1])", ".mint.permute(x, (0, 2, 1))")
both("flip", "(x, [1])", ".flip(x, [1])", ".mint.flip(x, (1,))")
both(
    "roll",
    "(images, (3, 3), (2, 3))",
    ".roll(images, (3, 3), (2, 3))",
    ".numpy.roll(images, (3, 3), (2, 3))",
)
both("repeat", "(hidden, 2, 1, 1)", "hidden.tile((2, 1, 1))", "")
both(
    "repeat_interleave",
    "(hidden, 2, 1)",
    ".repeat_interleave(hidden, 2, 1)",
    ".ops.repeat_interleave(hidden, 2, 1)",
)

both("cat", "([x, y], -1)", ".concat([x, y], -1)", ".mint.cat([x, y], -1)")
both("stack", "([x, y])", ".stack([x, y])", ".ops.stack([x, y])")
both("split", "(x, H, -1)", ".split(x, 4, -1)", ".mint.split(x, H, -1)")
GRID = "(line, line, indexing='ij')"
made("meshgrid", GRID, f".meshgrid{GRID}", f".mint.meshgrid{GRID}", line="integers(S, S)")
both("chunk", "(x, 2, -1)", ".chunk(x, 2, -1)", "")
both("tensor_split", "(x, 2, 1)", ".tensor_split(x, 2, 1)", ".ops.tensor_split(x, 2, 1)")

both("where", "(mask, x, y)", ".where(mask, x, y)", ".mint.where(mask, x, y)")
both("masked_fill", "(x, mask, -1e9)", "x.masked_fill(mask, -1e9)", "")
made("masked_fill_", "(x, mask, -1e9)", "x.masked_fill_(mask, -1e9)", "")
PLACES = {"places": "integers(H, B, T, H)"}
both(
    "gather",
    "(x, 2, places)",
    ".take_along_axis(x, places, 2, broadcast=False)",
    ".mint.gather(x, 2, places)",
    **PLACES,
)
both(
    "take_along_dim",
    "(x, beams, 1)",
    ".take_along_axis(x, beams, 1)",
    ".numpy.take_along_axis(x, beams, 1)",
    beams="integers(T, B, T, 1)",
)
both(
    "scatter",
    "(x, 2, places, hidden)",
    ".put_along_axis(x, places, hidden, 2, broadcast=False)",
    ".ops.scatter(x, 2, places, hidden)",
    **PLACES,
)
ROWS = {"rows": "integers(T, T)"}
both("index_select", "(x, 1, rows)", ".index_select(x, rows, 1)", ".ops.gather(x, rows, 1)", **ROWS)
both("getitem", "(x, (slice(None), rows))", "x[:, rows]", "x[:, rows]", **ROWS)
SLICED = "(..., slice(H)), hidden)"
made("setitem", f"(x, {SLICED}", f"x.__setitem__({SLICED}", f"x.__setitem__({SLICED}")
