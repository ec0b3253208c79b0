"""Elementwise maths, operators and activations."""

from opdiff.declare import port

from .common import MINDSPORE, PADDLE, methods

methods(PADDLE, "add_ mul_ div div_ divide_ pow remainder fmod fmod_ lerp lerp_")
methods(PADDLE, "gt ne equal clamp_ clip_ sinc sinc_ igamma igamma_ igammac igammac_ nextafter")
for operator, function in {"add": "add", "mul": "mul", "lt": "lt", "and": "bitwise_and"}.items():
    entry = f"{PADDLE}.{function}"
    port(f"torch.Tensor.__{operator}__", entry, call="$api(input, other)")

methods(MINDSPORE, "add_ sub_ mul_ div_ floor_divide_ remainder_ exp_ equal softmax")
methods(MINDSPORE, "erfinv erfinv_ sinc xlogy igamma igammac nextafter")
port("torch.Tensor.__invert__", f"{MINDSPORE}.bitwise_not", call="$api(input)")
