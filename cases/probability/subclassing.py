"""The base classes and the KL registry, used as they are meant to be: through a subclass."""

from opdiff.declare import OMIT, Call, Draw, case, edge, fills, policy, port, symbol

from .parameters import FLOATS
from .queries import asked, queries, query, signature

_EXTEND = "(getattr(d, '_extended_shape', None) or d._extend_shape)"
_OF_A_SUBCLASS = {
    "is the shape of a sample": query("extended shape", f"list({_EXTEND}((5, 2)))"),
    **queries("shapes stddev"),
    "is sample, with only rsample defined": query("inherited sample", "d.sample((2,))"),
}


@case(
    "torch.distributions.distribution.Distribution",
    "(variance, batch_shape=(), event_shape=(), query=...)",
    script="""
    class Custom($api):
        arg_constraints = {}
        variance = property(lambda self: variance)

        def rsample(self, shape=()):
            return variance.expand([*shape, *variance.shape])

    query(Custom($rest), None)
    """,
    no_gradient="The subclass is ours, so its gradients say nothing of the base class.",
)
def distribution(draw: Draw) -> Call:
    return asked(
        draw,
        _OF_A_SUBCLASS,
        lambda: draw.plain("value", "float32", ()),
        variance=draw.plain("variance", draw.dtype("variance", FLOATS), (2, 3)),
        batch_shape=draw.pick("batch_shape", [(2, 3), OMIT, (1,)]),
        event_shape=draw.pick("event_shape", [OMIT, (4,), (4, 4)]),
    )


@case(
    "torch.distributions.exp_family.ExponentialFamily",
    "(rate, batch_shape=(), event_shape=())",
    script="""
    class Exponentials($api):
        arg_constraints = {}
        _natural_params = _natural_parameters = (-rate,)  # torch's name, and Paddle's
        _mean_carrier_measure = 0.25

        def _log_normalizer(self, x):
            return -(-x).log().sum(-1) if self.event_shape else -(-x).log()

    Exponentials($rest).entropy()
    """,
    policy=policy.ACCUMULATED,
)
def exponential_family(draw: Draw) -> Call:
    batch = draw.pick("batch_shape", [(2, 3), OMIT, (3,)])
    event = draw.pick("event_shape", [OMIT, (3,)])
    shape = tuple(n for part in (batch, event) if part is not OMIT for n in part)
    rate = draw.plain("rate", draw.dtype("rate", FLOATS), shape)
    return Call(rate=rate, batch_shape=batch, event_shape=event)


_OF_A_CONSTRAINT = {
    "is check": query("check", "d.check(x)", takes="outcome"),
    "is event_dim and is_discrete": query("constraint attributes", "[d.event_dim, d.is_discrete]"),
}


@case(
    "torch.distributions.constraints.Constraint",
    signature("bound"),
    script="""
    class Above($api):
        def check(self, x):
            return x > bound

    query(Above(), value)
    """,
)
def constraint(draw: Draw) -> Call:
    return asked(
        draw,
        _OF_A_CONSTRAINT,
        lambda: draw.tensor("value", dtype=FLOATS, shape=(3, 4), values=[fills.DISTINCT]),
        bound=draw.pick("bound", [1.5, 0.0]),
    )


def _classes(names: str) -> object:
    code = f"lambda Parent, Child, Other: ({names})"
    return symbol(f"the classes {names}", torch=code, paddle=code)


_REGISTERED = {
    "is for the parent and another class": _classes("[(Parent, Other)]"),
    "is for the parent, then for the child": _classes("[(Parent, Other), (Child, Other)]"),
    "is for the child, then for the parent": _classes("[(Child, Other), (Parent, Other)]"),
    "is repeated": _classes("[(Parent, Other), (Parent, Other)]"),
    "is ambiguous": edge(_classes("[(Parent, Child), (Child, Parent)]")),
}
_COMPARED = {
    "are the parent and the other": _classes("Parent, Other"),
    "are the child and the other": _classes("Child, Other"),
    "are the other and the parent": _classes("Other, Parent"),
    "are both the child": _classes("Child, Child"),
}
_REGISTERING = """
class Parent({0}.Normal): pass
class Child(Parent): pass
class Other({0}.Normal): pass

for number, (type_p, type_q) in enumerate(registered(Parent, Child, Other)):
    $api(type_p, type_q)(lambda p, q, number=number: 10 * number + p.loc - 2 * q.loc)
first, second = compared(Parent, Child, Other)
{0}.kl_divergence(first(loc, loc + 1), second(2 * loc, loc))
"""


@case(
    "torch.distributions.kl.register_kl",
    "(registered, compared, loc)",
    script=_REGISTERING.format("torch.distributions"),
    policy=policy.ACCUMULATED,
)
def register_kl(draw: Draw) -> Call:
    return Call(
        registered=draw.pick("the registration", _REGISTERED),
        compared=draw.pick("the operands", _COMPARED),
        loc=draw.plain("loc", draw.dtype("loc", FLOATS), (2, 3)),
    )


port(
    "torch.distributions.kl.register_kl",
    "paddle.distribution.register_kl",
    call=_REGISTERING.format("paddle.distribution"),
)
