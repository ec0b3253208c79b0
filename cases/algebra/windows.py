"""Window functions."""

from collections.abc import Callable
from typing import Any

from opdiff.declare import OMIT, Call, Draw, DType, case, dtypes, edge, invalid, policy, port

WINDOW = policy.Policy(
    "window", "Near its ends a window is a difference of terms as large as its peak, 1.", scale=1.0
)
KAISER = policy.Policy(
    "Kaiser window",
    "The Bessel function magnifies the rounding of its argument by up to beta.",
    scale=8.0,
)
LENGTHS = [6, 7, 2, 1, 400, edge(0), invalid(-1)]
GET_WINDOW = "paddle.audio.functional.get_window"


def precision(draw: Draw, among: tuple[str, ...]) -> Any:
    return draw.pick("dtype", [OMIT, *map(DType, among)], "dtype")


def periodic_window(name: str, rule: policy.Policy = WINDOW, **shaping: tuple[float, ...]) -> None:
    """`shaping` has each further parameter's default, then its other values."""
    further = "".join(f"{parameter}={values[0]}, " for parameter, values in shaping.items())

    @case(
        f"torch.{name}_window",
        f"(window_length, periodic=True, {further}dtype=None)",
        policy=rule,
    )
    def generate(draw: Draw) -> Call:
        arguments = {"periodic": draw.flag("periodic")}
        # torch's overloads take each of these only with all those before it.
        for parameter, values in shaping.items():
            if OMIT not in arguments.values():
                arguments[parameter] = draw.pick(parameter, [OMIT, *values[1:]])
        length = draw.pick("window_length", LENGTHS)
        return Call(window_length=length, **arguments, dtype=precision(draw, dtypes.FLOATS))


periodic_window("hann")
periodic_window("bartlett")
periodic_window("blackman")
periodic_window("hamming", alpha=(0.54, 0.6, 0.5), beta=(0.46, 0.3))
periodic_window("kaiser", KAISER, beta=(12.0, 5.0, 0.0, 30.0))

for shape in ("bartlett", "blackman"):
    port(
        f"torch.{shape}_window",
        f"mindspore.ops.{shape}_window",
        fix=f"mindspore.ops.{shape}_window(mindspore.Tensor(window_length), periodic, dtype=dtype)",
    )


def get_window(api: str, window: str, length: str, periodic: str, further: str = "") -> None:
    """Paddle has one function for all windows. `further` is code for keywords that it lacks."""
    lines = ['options = {} if dtype is None else {"dtype": dtype}']
    lines += [f"options.update({further})"] * bool(further)
    lines += [f"$api({window}, {length}, $given(fftbins={periodic}), **options)"]
    fix = f'$api({window}, {length}, fftbins={periodic}, dtype=dtype or "float32")'
    fix = fix.replace("$api", GET_WINDOW)
    port(api, GET_WINDOW, call="\n".join(lines), prescribed=None if further else fix)


get_window("torch.hann_window", '"hann"', "window_length", "periodic")
get_window("torch.blackman_window", '"blackman"', "window_length", "periodic")
get_window(
    "torch.hamming_window",
    '"hamming"',
    "window_length",
    "periodic",
    '{} if (alpha, beta) == (0.54, 0.46) else {"alpha": alpha, "beta": beta}',
)


def symmetric_window(
    name: str, shaping: str = "", draw_shaping: Callable[[Draw, Any], dict[str, Any]] | None = None
) -> None:
    """A window of torch.signal. Paddle takes the parameters in a tuple with the name."""
    api = f"torch.signal.windows.{name}"
    parameters = [part.partition("=")[0] for part in shaping.split(", ") if part]

    @case(api, f"(M, {shaping}{', ' * bool(shaping)}sym=True, dtype=None)", policy=WINDOW)
    def generate(draw: Draw) -> Call:
        sym = draw.flag("sym")
        return Call(
            M=draw.pick("M", LENGTHS),
            **(draw_shaping(draw, sym) if draw_shaping else {}),
            sym=sym,
            dtype=precision(draw, ("float32", "float64")),
        )

    window = f'("{name}", {", ".join(parameters)})' if parameters else f'"{name}"'
    get_window(api, window, "M", "not sym")


def gaussian(draw: Draw, sym: Any) -> dict[str, Any]:
    return {"std": draw.pick("std", [OMIT, 2.5, 0.3, 70, invalid(0.0), invalid(-1.0)])}


def exponential(draw: Draw, sym: Any) -> dict[str, Any]:
    centres = [0, 2.5] if sym is False else [invalid(1.0)]
    return {
        "center": draw.pick("center", [OMIT, *centres]),
        "tau": draw.pick("tau", [OMIT, 3.0, 0.3, invalid(-1.0)]),
    }


def general_cosine(draw: Draw, sym: Any) -> dict[str, Any]:
    weights = [[0.42, 0.5, 0.08], [0.6, 0.4], [1.0], (0.3, 0.4, 0.2, 0.1)]
    return {"a": draw.pick("a", [*weights, invalid([]), invalid(OMIT)])}


def general_hamming(draw: Draw, sym: Any) -> dict[str, Any]:
    return {"alpha": draw.pick("alpha", [OMIT, 0.5, 0.75, 1.0])}


for plain in ("hann", "hamming", "blackman", "cosine"):
    symmetric_window(plain)
symmetric_window("gaussian", "std=1.0", gaussian)
symmetric_window("exponential", "center=None, tau=1.0", exponential)
symmetric_window("general_cosine", "a=None", general_cosine)
symmetric_window("general_hamming", "alpha=0.54", general_hamming)
