"""What real models call, where no table names a counterpart that runs on the CPU."""

import textwrap

from opdiff.declare import port, recipe

from .creation import SAME_DTYPE

F = "torch.nn.functional"

port(("torch.tensor", "torch.as_tensor"), "mindspore.tensor")
port("torch.Tensor.clone", "mindspore.ops.deepcopy")
port("torch.Tensor.new_full", "mindspore.ops.full", call=f"$api(size, fill_value, {SAME_DTYPE})")
port("torch.take_along_dim", "mindspore.numpy.take_along_axis", call="$api(input, indices, dim)")
port("torch.nn.GLU", ("mindspore.nn.GLU", "mindspore.mint.nn.GLU"))
port(
    "torch.nn.Unfold",
    "mindspore.ops.unfold",
    call="$api(input, kernel_size, $given(dilation, padding, stride))",
)

# These methods have no CPU kernel. Only a slice writes through every view: `copy_` leaves a
# non-contiguous tensor unchanged, and `x.data[...] = y` leaves x so.
WRITTEN = """\
if input.size:
    input[slice(None) if input.ndim else ...] = y.astype(input.dtype)
input"""
FILLER = "y = value if mindspore.ops.is_tensor(value) else mindspore.Tensor(value, input.dtype)"
for name, steps in {
    "zero_": "y = mindspore.Tensor(0, input.dtype)",
    "fill_": FILLER,
    "masked_fill_": f"{FILLER}\ny = mindspore.ops.where(mask, y.astype(input.dtype), input)",
    "erfinv_": "y = mindspore.ops.erfinv(input)",
    "uniform_": "y = mindspore.ops.rand(input.shape) * (to - from_) + from_",
    "normal_": "y = mindspore.ops.randn(input.shape) * std + mean",
    "bernoulli_": "y = mindspore.ops.rand(input.shape) < p",
    "clamp_": """
        y = mindspore.ops.deepcopy(input)
        for bound, beyond in ((min, mindspore.ops.less), (max, mindspore.ops.greater)):
            if bound is not None:
                is_tensor = isinstance(bound, mindspore.Tensor)
                limit = bound.astype(y.dtype) if is_tensor else mindspore.Tensor(bound, y.dtype)
                y = mindspore.ops.where(beyond(y, limit), limit, y)
        """,
    "index_copy_": """
        x, slices = (t if t.ndim else t.reshape(1) for t in (input, source))
        length = x.shape[dim]
        order = mindspore.ops.arange(length)
        if index.size:
            order[index.reshape(-1)] = length + mindspore.ops.arange(index.size)
        both = mindspore.ops.cat([x, slices], dim)
        y = mindspore.ops.gather(both, order, dim).reshape(input.shape)
        """,
}.items():
    recipe(f"torch.Tensor.{name}", "mindspore", f"{textwrap.dedent(steps).strip()}\n{WRITTEN}")

# torch computes half precision in float32.
WIDE = "wide = mindspore.float64 if {}.dtype == mindspore.float64 else mindspore.float32"
recipe(
    f"{F}.scaled_dot_product_attention",
    "mindspore",
    f"""
    ops = mindspore.ops
    {WIDE.format("query")}
    q, k, v = (x.astype(wide) for x in (query, key, value))
    if enable_gqa:
        k, v = (ops.repeat_interleave(x, q.shape[-3] // x.shape[-3], x.ndim - 3) for x in (k, v))
    factor = mindspore.Tensor(q.shape[-1] ** -0.5 if scale is None else scale, wide)
    scores = ops.matmul(q, k.swapaxes(-1, -2)) * factor
    mask = ops.ones(scores.shape[-2:]).tril().bool() if is_causal else attn_mask
    if mask is not None and mask.dtype == mindspore.bool_:
        scores = scores.masked_fill(~mask, -math.inf)
    elif mask is not None:
        scores = scores + mask.astype(wide)
    blind = (scores == -math.inf).all(-1, True)
    shares = ops.softmax(scores.masked_fill(blind, 0.0), -1).masked_fill(blind, 0.0)
    if dropout_p:
        shares = ops.dropout(shares, dropout_p) if dropout_p < 1 else shares * 0
    ops.matmul(shares, v).astype(query.dtype)
    """,
)
recipe(
    f"{F}.layer_norm",
    "mindspore",
    f"""
    {WIDE.format("input")}
    x, axes = input.astype(wide), tuple(range(-len(normalized_shape), 0))
    x = x - x.mean(axes, True)
    x = x / ((x * x).mean(axes, True) + mindspore.Tensor(eps, wide)).sqrt()
    x = x if weight is None else x * weight.astype(wide)
    (x if bias is None else x + bias.astype(wide)).astype(input.dtype)
    """,
)
recipe(
    f"{F}.normalize",
    "mindspore",
    """
    x = input.float() if input.dtype in (mindspore.float16, mindspore.bfloat16) else input
    sizes = x.abs()
    if abs(p) == math.inf:
        norm = (sizes.amax if p > 0 else sizes.amin)(dim, True)
    elif p == 0:
        norm = (sizes != 0).astype(sizes.dtype).sum(dim, keepdims=True)
    else:
        total = (sizes**p).sum(dim, keepdims=True)
        # The root has no gradient at 0.
        norm = (total.masked_fill(total == 0, 1.0) ** (1 / p)).masked_fill(total == 0, 0.0)
    (x / norm.masked_fill(norm < eps, eps)).astype(input.dtype)
    """,
)
recipe(
    f"{F}.embedding",
    "mindspore",
    """
    ops = mindspore.ops
    ids = input[..., None]
    if max_norm is not None or scale_grad_by_freq:
        counts = (input.reshape(1, -1) == ops.arange(len(weight))[:, None]).sum(1, keepdims=True)
    if max_norm is not None:
        fixed = ops.stop_gradient(weight)
        sizes = fixed.abs()
        if norm_type == math.inf:
            norms = sizes.amax(1, True)
        else:
            norms = (sizes**norm_type).sum(1, keepdims=True) ** (1 / norm_type)
        shrunk = fixed * (max_norm / (norms + 1e-7))
        with mindspore._no_grad():
            weight.copy_(ops.where(ops.logical_and(counts > 0, norms > max_norm), shrunk, fixed))
    rows = ops.gather(weight, input, 0)
    fixed = ops.stop_gradient(rows)
    if scale_grad_by_freq and weight.is_floating_point():
        rows = fixed + (rows - fixed) / ops.gather(counts, input, 0).astype(rows.dtype)
    rows if padding_idx is None else ops.where(ids == padding_idx % len(weight), fixed, rows)
    """,
)

# numpy's finfo does not know bfloat16.
recipe(
    "torch.finfo",
    "mindspore",
    """
    name = str(dtype).lower()
    name = {"complex64": "float32", "complex128": "float64"}.get(name, name)
    bits = int(name[-2:])
    fraction = {"float16": 10, "bfloat16": 7, "float32": 23, "float64": 52}[name]
    eps, bias = 2.0**-fraction, 2 ** (bits - fraction - 2) - 1
    largest, tiny = (2 - eps) * 2.0**bias, 2.0 ** (1 - bias)
    limits = dict(min=-largest, max=largest, eps=eps, tiny=tiny, smallest_normal=tiny)
    dict(limits, resolution=10.0 ** math.ceil(math.log10(eps)), bits=bits, dtype=name)[attribute]
    """,
)
# MindSpore has no such setting, so this agrees only while torch's is float32.
recipe("torch.get_default_dtype", "mindspore", "mindspore.Tensor(0.5).dtype")

recipe(
    "torch.promote_types",
    "paddle",
    """
    order = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64"
    order = [getattr(paddle, name) for name in (*order.split(), "complex64", "complex128")]
    low, high = sorted((type1, type2), key=order.index)
    widened = {
        (paddle.uint8, paddle.int8): paddle.int16,
        (paddle.float16, paddle.bfloat16): paddle.float32,
        (paddle.float64, paddle.complex64): paddle.complex128,
    }
    widened.get((low, high), high)
    """,
)
