"""Declares a method of `Module`. Paddle has each under torch's name and under an older one."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from opdiff.declare import Call, Draw, case, policy, port


def method(
    name: str,
    signature: str,
    script: str,
    menus: Mapping[str, Mapping[str, Any] | Sequence[Any]],
    *,
    on_layer: str = "",
) -> None:
    """`on_layer` stands for `$rest` where the table's `paddle.nn.Layer` method needs others."""
    api, script = f"torch.nn.Module.{name}", textwrap.dedent(script)

    @case(api, signature, script=script, policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        return Call(**{argument: draw.pick(argument, menu) for argument, menu in menus.items()})

    if on_layer:
        call = script.replace("$rest", on_layer).replace("$lib", "paddle")
        port(api, "paddle.nn.Layer.*", call=call)
