"""Calls that take a distribution of any family: KL divergence and the base class's methods."""

from dataclasses import dataclass
from typing import Any

from opdiff.declare import OMIT, Call, Draw, Shape, Tensor, case, policy, port

from .parameters import FLOATS, counts, value_shape
from .queries import DRAWS
from .spelling import in_both

Span = tuple[float, float]
REAL, POSITIVE, CHANCE = (-1.5, 1.5), (0.5, 3.0), (0.1, 0.9)


@dataclass(frozen=True)
class Family:
    build: object
    spans: tuple[Span, ...]
    event: Shape = ()
    """The axes that a parameter has beyond the batch's."""

    def parameters(self, draw: Draw, name: str, dtype: str, shape: Shape) -> list[Tensor]:
        spans = enumerate(self.spans)
        return [draw.plain(f"{name}{at}", dtype, shape + self.event, span) for at, span in spans]


def _named(name: str, *spans: Span, event: Shape = ()) -> dict[str, Family]:
    return {name: Family(in_both(f"$d.{name}"), spans, event)}


FAMILIES = {
    **_named("Normal", REAL, POSITIVE),
    **_named("Bernoulli", CHANCE),
    **_named("Beta", POSITIVE, POSITIVE),
    "Binomial": Family(in_both("lambda probs: $d.Binomial(7, probs)"), (CHANCE,)),
    "Categorical": Family(in_both("lambda logits: $d.Categorical(logits=logits)"), (REAL,), (4,)),
    **_named("Cauchy", REAL, POSITIVE),
    **_named("ContinuousBernoulli", (0.05, 0.35)),
    **_named("Dirichlet", POSITIVE, event=(4,)),
    **_named("Exponential", POSITIVE),
    **_named("Gamma", POSITIVE, POSITIVE),
    **_named("Geometric", CHANCE),
    **_named("Gumbel", REAL, POSITIVE),
    "Independent": Family(
        in_both("lambda loc, scale: $d.Independent($d.Normal(loc, scale), 1)"),
        (REAL, POSITIVE),
        (4,),
    ),
    **_named("Laplace", REAL, POSITIVE),
    **_named("LogNormal", REAL, POSITIVE),
    "MultivariateNormal": Family(
        in_both(
            "lambda loc, v: $d.MultivariateNormal("
            # Paddle's diag_embed has no gradient, and is not under test here.
            "loc, v.unsqueeze(-1) * (v.unsqueeze(-2) / 8 + $eye(4, dtype=v.dtype)))"
        ),
        (REAL, POSITIVE),
        (4,),
    ),
    **_named("Poisson", POSITIVE),
    **_named("Uniform", (-2.0, -0.5), (1.0, 3.0)),
}
BATCHES = {"is 2-d": (2, 3), "is 1-d": (3,), "is one distribution": ()}


def _pick(draw: Draw, names: Any) -> str:
    return str(draw.pick("the family", {f"is {name}": name for name in names}))


@case(
    "torch.distributions.kl.kl_divergence",
    "(p_family, p, q_family, q)",
    script="$api(p_family(*p), q_family(*q))",
    policy=policy.ACCUMULATED,
)
def kl_divergence(draw: Draw) -> Call:
    first, _, second = _pick(draw, [*FAMILIES, "Laplace against Normal"]).partition(" against ")
    p, q = FAMILIES[first], FAMILIES[second or first]
    dtype, shape = draw.dtype("p", FLOATS), draw.pick("p.shape", BATCHES, "shape")
    shapes = {"has the same shape": shape} | ({"is one distribution": ()} if shape else {})
    return Call(
        p_family=p.build,
        p=p.parameters(draw, "p", dtype, shape),
        q_family=q.build,
        q=q.parameters(draw, "q", dtype, draw.pick("q.shape", shapes, "shape")),
    )


def _method(name: str) -> list[str]:
    return [f"torch.distributions.{owner}Distribution.{name}" for owner in ("distribution.", "")]


# The base class only declares these methods, so they are called on common families.
@case(
    _method("log_prob"),
    "(family, parameters, value)",
    script="family(*parameters).log_prob(value=value)",
    policy=policy.ACCUMULATED,
)
def log_prob(draw: Draw) -> Call:
    name = _pick(draw, ["Normal", "Beta", "Categorical", "Gamma", "Laplace", "Uniform"])
    dtype, shape = draw.dtype("the batch", FLOATS), draw.pick("the batch", BATCHES, "shape")
    if name == "Categorical":
        value = counts(draw, "int64", shape, 4)
    else:
        value = draw.plain("value", dtype, value_shape(draw, shape), CHANCE)
    parameters = FAMILIES[name].parameters(draw, "parameters", dtype, shape)
    return Call(family=FAMILIES[name].build, parameters=parameters, value=value)


def sampling(method: str, names: list[str]) -> None:
    @case(
        _method(method),
        "(family, parameters, sample_shape=())",
        script=f"family(*parameters).{method}($rest)",
        policy=policy.POOLED,
    )
    def generate(draw: Draw) -> Call:
        family = FAMILIES[_pick(draw, names)]
        batches = {label: BATCHES[label] for label in ("is 1-d", "is one distribution")}
        shape = draw.pick("the batch", batches, "shape")
        menu = {
            "is a list": [DRAWS],
            "is a tuple": (DRAWS,),
            "has two axes": [DRAWS, 2],
            "is left out": OMIT,
        }
        sample_shape = draw.pick("sample_shape", menu)
        parameters = family.parameters(draw, "parameters", "float32", shape)
        call = Call(family=family.build, parameters=parameters, sample_shape=sample_shape)
        # A single draw has no distribution to compare, only a shape and a dtype.
        return call.judged_by(policy.UNSPECIFIED) if sample_shape is OMIT else call

    port(
        _method(method),
        f"paddle.distribution.Distribution.{method}",
        call=f"family(*parameters).{method}($given(shape=sample_shape))",
    )


sampling("sample", ["Normal", "Bernoulli", "Beta", "Categorical", "Uniform"])
sampling("rsample", ["Normal", "Beta", "Gamma", "Laplace", "Uniform"])
