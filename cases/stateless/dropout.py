"""Dropout layers, in each mode, compared by distribution."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Use, alone, case, policy

from ..functional.dropout import ELEMENTS, activations, channels, rate
from ..movement.arguments import passed
from .common import NN


def dropout(name: str, menu: dict[str, Any]) -> None:
    @case(
        f"{NN}.{name}",
        "(p=0.5, inplace=False)(input)",
        policy=policy.RANDOM,
        uses=(Use.TRAINING, Use.EVAL, Use.AS_BUILT),
    )
    def generate(draw: Draw) -> Call:
        x = activations(draw, "input", menu)
        return Call(
            input=x,
            p=passed(draw, "p", rate(draw, x, OMIT)),
            inplace=draw.pick("inplace", [OMIT, alone(True), alone(False)]),
        )


dropout("Dropout", ELEMENTS)
dropout("AlphaDropout", ELEMENTS)
dropout("FeatureAlphaDropout", channels(2))
for n in (1, 2, 3):
    dropout(f"Dropout{n}d", channels(n))
