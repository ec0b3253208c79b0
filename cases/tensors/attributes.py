"""What a tensor or a dtype says about itself."""

from opdiff.declare import (
    OMIT,
    Array,
    Call,
    Draw,
    DType,
    case,
    dtypes,
    edge,
    exclude,
    invalid,
    policy,
    port,
    recipe,
    symbol,
)

from .common import any_tensor, described

for api in (
    "torch.numel",
    "torch.is_complex",
    "torch.is_floating_point",
    "torch.Tensor.dim",
    "torch.Tensor.dtype",
    "torch.Tensor.element_size",
    "torch.Tensor.is_signed",
    "torch.Tensor.itemsize",
    "torch.Tensor.nbytes",
    "torch.Tensor.ndim",
    "torch.Tensor.ndimension",
    "torch.Tensor.nelement",
    "torch.Tensor.shape",
):
    case(api, "(input)", policy=policy.EXACT)(any_tensor)

exclude("torch.Tenosr.dtype", "The table misspells torch.Tensor.dtype, which runs under its name.")
exclude("torch.Tensor__upper", "It is the file name of the page on torch.Tensor, not a torch API.")
recipe("torch.Tensor.is_signed", "paddle", "input.dtype not in (paddle.uint8, paddle.bool)")
recipe("torch.Tensor.nbytes", "paddle", "input.size * input.element_size()")


@case("torch.Tensor.size", "(input, dim=None)", policy=policy.EXACT)
def size(draw: Draw) -> Call:
    x = described(draw)
    return Call(input=x, dim=draw.axis("dim", x.ndim, optional=True) if x.ndim else OMIT)


# Both are properties, which ported code still calls. Paddle's value allows that.
port(
    "torch.Tensor.size",
    ("paddle.Tensor.size", "mindspore.Tensor.size"),
    call="input.size() if dim is None else input.size(dim)",
)
port(
    "torch.Tensor.size",
    ("paddle.Tensor.shape", "mindspore.Tensor.shape"),
    call="input.shape if dim is None else input.shape[dim]",
)


@case("torch.is_tensor", "(obj)")
def is_tensor(draw: Draw) -> Call:
    x = draw.plain("obj", "float32", (2, 3))
    others = {
        "is a numpy array": Array(x.data),
        "is a list of tensors": [x],
        "is a Python float": 1.5,
        "is a string": "tensor",
        "is None": None,
    }
    obj = draw.pick("obj", {"is a tensor": x, **others})
    return Call(obj=described(draw, "obj") if obj is x else obj)


SIZE_USES = {
    "is made": "size",
    "is measured": "len(size)",
    "is sliced": "size[1:]",
    "is compared with a tuple": "size == tuple(lengths)",
    "is extended by a tuple": "size + (7,)",
    "is a key": "{tuple(lengths): 1}.get(size)",
}


@case("torch.Size", "(lengths, use)", script="use($api(lengths))")
def size_object(draw: Draw) -> Call:
    menu = {"is a list": [2, 3, 4], "is a tuple": (5, 1), "has a 0": [3, 0], "is empty": edge([])}
    uses = {}
    for label, code in SIZE_USES.items():
        function = f"lambda size: {code}"
        uses[label] = symbol(f"size {label}", torch=function, paddle=function)
    return Call(lengths=draw.pick("lengths", menu), use=draw.pick("the size", uses))


recipe("torch.Size", "paddle", "use(tuple(lengths))")

LIMIT = "getattr($api(dtype), attribute)"


@case("torch.finfo", "(dtype, attribute)", policy=policy.EXACT, script=LIMIT)
def finfo(draw: Draw) -> Call:
    menu = [*map(DType, (*dtypes.FLOATS, *dtypes.COMPLEX)), invalid(DType("int32"))]
    attributes = ["min", "max", "eps", "tiny", "smallest_normal", "resolution", "bits", "dtype"]
    dtype = draw.pick("dtype", menu, "dtype")
    return Call(dtype=dtype, attribute=draw.pick("attribute", attributes))


@case("torch.iinfo", "(dtype, attribute)", policy=policy.EXACT, script=LIMIT)
def iinfo(draw: Draw) -> Call:
    dtype = draw.pick("dtype", [*map(DType, dtypes.INTEGERS), invalid(DType("float32"))], "dtype")
    return Call(dtype=dtype, attribute=draw.pick("attribute", ["min", "max", "bits", "dtype"]))


case("torch.pi", "()", policy=policy.EXACT)(lambda draw: Call())
recipe("torch.pi", "paddle", "paddle.pi")

exclude("torch.Tensor.rename", "torch has removed named tensors.")
exclude("torch.Tensor.int_repr", "It reads a quantized tensor, and Paddle has no such tensors.")
