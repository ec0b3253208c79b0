"""An entry is paired with the torch API whose path it has. These add the other names."""

from opdiff.declare import port

PADDLE, MINDSPORE = "opdiff_fixes.paddle", "opdiff_fixes.mindspore"


def methods(package: str, names: str) -> None:
    """Tensor methods that the function of that name serves: `getitem` for `__getitem__`."""
    for name in names.split():
        function = name[2:-2] if name.startswith("__") else name
        port(f"torch.Tensor.{name}", f"{package}.{function}")
