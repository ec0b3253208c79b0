"""Objects of the distribution packages, as arguments."""

from opdiff.declare import symbol


def in_both(code: str) -> object:
    """`$d` is the package of distributions, and `$tensor` and `$eye` make tensors."""
    torch = code.replace("$d", "torch.distributions").replace("$tensor", "torch.tensor")
    paddle = code.replace("$d", "paddle.distribution").replace("$tensor", "paddle.to_tensor")
    torch, paddle = torch.replace("$eye", "torch.eye"), paddle.replace("$eye", "paddle.eye")
    return symbol(code.replace("$d.", "").replace("$", ""), torch=torch, paddle=paddle)
