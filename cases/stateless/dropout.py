"""Dropout layers, in each mode, compared by distribution."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Use, alone, case, policy, port

from ..functional.dropout import ELEMENTS, activations, channels, rate
from ..movement.arguments import passed
from .common import NN, WRITTEN_BACK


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

# A new Cell is in eval mode, and the first parameter of nn.Dropout is the rate of keeping.
# mint's layers cannot train on the CPU, so they get the same fix.
for name in ("Dropout", "Dropout2d", "Dropout3d"):
    port(
        f"{NN}.{name}",
        f"mindspore*.nn.{name}",
        fix=f"layer = mindspore.nn.{name}(p=float(p)).set_train()\ny = layer(input)\n"
        + WRITTEN_BACK["mindspore"],
    )
# Paddle's page says to leave `axis` out, which drops single elements.
port(
    f"{NN}.Dropout1d",
    "paddle.nn.Dropout",
    fix=f"""\
layer = $api(p, axis=list(range(input.ndim - 1)))
y = layer(input)
{WRITTEN_BACK["paddle"]}""",
)
