"""The library's methods that make, move and describe tensors."""

from opdiff.declare import port

from .common import MINDSPORE, PADDLE, methods

methods(
    PADDLE,
    """
    as_strided chunk copy_ diag_embed diagonal_scatter flip gather geometric_ index_fill index_fill_
    masked_fill masked_fill_ narrow permute random_ repeat scatter scatter_ scatter_add scatter_add_
    scatter_reduce set_ slice_scatter split squeeze_ tile tolist type unfold
    """,
)
methods(
    MINDSPORE,
    "copy_ diag fill_diagonal_ index_put is_signed multinomial new_zeros scatter scatter_ unfold",
)

SEEDED = """
def sample():
    return {}.rand((64,)).tolist()
$api(seed)
first, second = sample(), sample()
$api(seed)
again = sample()
$api(seed + 1)
first == again, first == second, first == sample()
"""
for package in (PADDLE, MINDSPORE):
    port("torch.Tensor.__getitem__", f"{package}.getitem", call="$api(input, index)")
    port("torch.Tensor.__setitem__", f"{package}.setitem", call="$api(input, index, value)\ninput")
    port("torch.manual_seed", f"{package}.manual_seed", call=SEEDED.format(package))

port("torch.Tensor.__bool__", f"{PADDLE}.is_nonzero", call="$api(input)")
port("torch.Tensor.numpy", f"{PADDLE}.numpy")
port(
    "torch.Tensor.is_contiguous",
    f"{PADDLE}.is_contiguous",
    call="$api(input if index is None else input[index])",
)
port(
    "torch.Tensor.is_sparse",
    f"{PADDLE}.is_sparse",
    call="""
    layouts = {"dense": input, "coo": input.to_sparse_coo(2), "csr": input.to_sparse_csr()}
    $api(layouts[kind])
    """,
)

# MindSpore records only inside `grad`, and keeps the flag under a private name.
port(
    "torch.Tensor.requires_grad_",
    f"{MINDSPORE}.requires_grad_",
    call="""
    x = $api(input) if requires_grad is None else $api(input, requires_grad)
    x, input._requires_grad
    """,
)
port(
    "torch.no_grad",
    f"{MINDSPORE}.no_grad",
    call="""
    seen = []
    def forward(x):
        if usage == "context":
            with $api():
                inside = x * 2
        else:
            inside = ($api() if usage == "decorator" else $api)(lambda: x * 2)()
        after = x * 2
        seen.extend([inside, inside._requires_grad, after._requires_grad])
        return after
    (mindspore.grad(forward) if outside else forward)(input)
    tuple(seen)
    """,
)
# It lacks the setting, so only float32 can be compared.
port(
    "torch.get_default_dtype",
    f"{MINDSPORE}.get_default_dtype",
    call="""
    if d != mindspore.float32:
        mindspore.set_default_dtype(d)
    $api()
    """,
)
