"""torch.fft, and the short-time Fourier transform."""

from collections.abc import Mapping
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
    port,
    shapes,
)

from .matrices import noise

SPECTRUM = policy.Policy(
    "spectrum",
    "Every element is a sum over the whole signal, so it has the rounding of the largest.",
    shared_scale=True,
)

REAL = ("float32", "float64", *dtypes.INTEGERS, "bool")
ANY = (*dtypes.COMPLEX, *REAL)
# Which elements a NaN or an infinity reaches depends on the algorithm.
VALUES = (fills.DISTINCT, fills.ZEROS, fills.NEAR_ONE, fills.NEAR_HUNDRED, fills.TINY)
# No empty batch: torch's CPU backend, MKL, fails on one by accident.
SIGNALS: dict[str, Any] = {
    "is 2-d": (3, 4),
    "has an odd length": (4, 5),
    "is 3-d": (2, 3, 6),
    "is 4-d": (2, 3, 4, 5),
    "is square": (4, 4),
    "has length 2": (3, 2),
    "has length 1": (3, 1),
    "has one row": (1, 4),
    "has a long prime length": (2, 131),
    "is 1-d and empty": invalid((0,)),
    "is 0-d": invalid(()),
}


def signal(draw: Draw, among: tuple[str, ...], menu: Mapping[str, Any]) -> Tensor:
    return draw.tensor("input", dtype=among, shape=menu, values=VALUES)


def scaling(draw: Draw) -> Any:
    return draw.pick("norm", [OMIT, "forward", "backward", "ortho", None, invalid("none")])


def along_one(api: str, among: tuple[str, ...]) -> None:
    @case(api, "(input, n=None, dim=-1, norm=None)", policy=SPECTRUM)
    def generate(draw: Draw) -> Call:
        x = signal(draw, among, {**SIGNALS, "is 1-d": (6,)})
        n = draw.pick("n", [OMIT, 2, 3, 8, 9, 1, invalid(0), invalid(-2)])
        return Call(input=x, n=n, dim=draw.axis("dim", x.ndim, optional=True), norm=scaling(draw))


def along_several(api: str, among: tuple[str, ...], default: tuple[int, int] | None) -> None:
    @case(api, f"(input, s=None, dim={default}, norm=None)", policy=SPECTRUM)
    def generate(draw: Draw) -> Call:
        x = signal(draw, among, {**SIGNALS, "is 1-d": invalid((6,)) if default else (6,)})
        dims: list[Any] = [OMIT]
        dims += [(0, 1), (-1, -2), [0, -1]] * (x.ndim > 1)
        dims += [(0,)] + [(2, 0, 1)] * (x.ndim > 2)
        dim = draw.pick("dim", [*dims, invalid((0, 0)), invalid((0, 5))])
        count = len(dim) if dim is not OMIT else 2 if default else min(x.ndim, 2)
        sizes = {
            "is left out": OMIT,
            "trims": (2, 3, 2)[:count],
            "pads to an even length": (5, 7, 8)[-count:],
            "pads to an odd length": [8, 6, 7][-count:],
            "is all 1": (1,) * count,
            "has -1": (-1, 4, -1)[:count],
            "has 0": invalid((0,) * count),
            "has too many entries": invalid((2,) * 5),
        }
        return Call(input=x, s=draw.pick("s", sizes), dim=dim, norm=scaling(draw))


for name in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"):
    taken = REAL if name in ("rfft", "ihfft") else ANY
    along_one(f"torch.fft.{name}", taken)
    along_several(f"torch.fft.{name}2", taken, (-2, -1))
    along_several(f"torch.fft.{name}n", taken, None)

# MindSpore's kernels are right on odd calls only. One call a sample would blame whichever
# inputs came second, and no reproducer would show it.
for name in ("hfft", "hfft2", "hfftn", "ihfft", "ihfft2", "ihfftn"):
    once = f"$api(input, $given({'n' if name.endswith('t') else 's'}, dim, norm))"
    port(f"torch.fft.{name}", f"mindspore.ops.{name}", call=f"first = {once}\n{once}")


def shift(draw: Draw) -> Call:
    x = draw.moved("input", shape=shapes(1, 2, 3, 4))
    return Call(input=x, dim=draw.axis("dim", x.ndim, optional=True, tuples=True))


def frequencies(draw: Draw) -> Call:
    return Call(
        n=draw.pick("n", [6, 5, 2, 1, 131, edge(0)]),
        d=draw.pick("d", [OMIT, 0.1, 2, 1 / 16000, -0.5, edge(0.0)]),
        dtype=draw.pick("dtype", [OMIT, *map(DType, dtypes.FLOATS)], "dtype"),
    )


for name in ("fftshift", "ifftshift"):
    case(f"torch.fft.{name}", "(input, dim=None)", policy=policy.EXACT)(shift)
for name in ("fftfreq", "rfftfreq"):
    case(f"torch.fft.{name}", "(n, d=1.0, dtype=None)")(frequencies)


def framing(draw: Draw, dtype: str, overlapping: bool) -> dict[str, Any]:
    """The arguments that stft and istft share. istft needs every sample under some window."""
    n_fft = draw.pick("n_fft", [8, 7, 16])
    hops = {"is left out": OMIT, "is 1": 1, "is 3": 3, "is 0": invalid(0)}
    hops["is above n_fft"] = invalid(n_fft + 1) if overlapping else n_fft + 1
    lengths = {
        "is left out": OMIT,
        "is n_fft": n_fft,
        "is n_fft - 1": n_fft - 1,
        "is n_fft - 2": n_fft - 2,
        "is above n_fft": invalid(n_fft + 1),
    }
    win_length = draw.pick("win_length", lengths)
    length = n_fft if win_length is OMIT else win_length
    real = {"complex64": "float32", "complex128": "float64"}.get(dtype, dtype)
    windows = {
        "is given": draw.plain("window", real, (length,), (0.5, 1.5)),
        "is left out": OMIT,
        "has another length": invalid(draw.plain("window", real, (length - 1,))),
    }
    return {
        "n_fft": n_fft,
        "hop_length": draw.pick("hop_length", hops),
        "win_length": win_length,
        "window": draw.pick("window", windows),
        "center": draw.flag("center"),
        "normalized": draw.flag("normalized"),
    }


FRAMING = "input, n_fft, hop_length=None, win_length=None, window=None, center=True"


@case(
    "torch.stft",
    f"({FRAMING}, pad_mode='reflect', normalized=False, onesided=None, return_complex=None)",
    policy=SPECTRUM,
)
def stft(draw: Draw) -> Call:
    menu = {
        "is a batch": (2, 21),
        "is 1-d": (24,),
        "is a batch of one": (1, 16),
        "is long": (2, 131),
        "is 3-d": invalid((2, 3, 21)),
        "is shorter than the padding": invalid((2, 3)),
    }
    dtype = draw.dtype("input", ("float32", "float64", *dtypes.COMPLEX))
    shape = draw.shape("input", menu, least=16)
    x = draw.tensor("input", dtype=dtype, shape=shape, values=VALUES)
    real = dtype not in dtypes.COMPLEX
    return Call(
        input=x,
        **framing(draw, dtype, overlapping=False),
        pad_mode=draw.pick("pad_mode", [OMIT, "reflect", "constant", "replicate", "circular"]),
        onesided=draw.pick("onesided", [OMIT, False, True if real else invalid(True)]),
        return_complex=draw.pick("return_complex", [True, False, *[OMIT] * (not real)]),
    )


# torch requires return_complex of a real signal. Paddle has no such switch, and acts as for True.
port(
    "torch.stft",
    "paddle*.stft",
    call="""
    form = {"return_complex": False} if return_complex is False else {}
    $api(input, n_fft, $rest, **form)
    """,
)


@case(
    "torch.istft",
    f"({FRAMING}, normalized=False, onesided=None, length=None, return_complex=False)",
    policy=SPECTRUM,
)
def istft(draw: Draw) -> Call:
    dtype = draw.dtype("input", dtypes.COMPLEX)
    arguments = framing(draw, dtype, overlapping=True)
    n_fft, onesided = arguments["n_fft"], draw.flag("onesided")
    return_complex = draw.flag("return_complex")
    whole = onesided is False or (onesided is OMIT and return_complex is True)
    if onesided is OMIT and not whole:
        whole = draw.pick("input.bins", {"has half the bins": False, "has all bins": True}, "shape")
    batches = {
        "is a batch": (2,),
        "is 2-d": (),
        "is a batch of one": (1,),
        "is 4-d": invalid((2, 3)),
    }
    frames = draw.size("input.frames", 6, least=2)
    shape = (
        *draw.pick("input.shape", batches, "shape"),
        n_fft if whole else n_fft // 2 + 1,
        frames,
    )
    lengths = {"is left out": OMIT, "trims": 3, "pads": frames * n_fft}
    return Call(
        input=Tensor(dtypes.rounded(noise(draw, "input", dtype, shape), dtype), dtype),
        **arguments,
        onesided=onesided,
        length=draw.pick("length", lengths),
        return_complex=return_complex,
    )
