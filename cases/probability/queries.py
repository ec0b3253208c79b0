"""What is asked of a distribution: the `query` argument, a function of it and of `value`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from opdiff.declare import OMIT, Call, Draw, Tensor, alone, helper, policy, symbol

DRAWS = 5000


@dataclass(frozen=True)
class Query:
    code: object
    judged_by: policy.Policy = policy.ROUNDING
    takes: str = ""
    """What `value` is: "outcome", "probability", or nothing."""


def query(
    name: str,
    torch: str,
    paddle: str = "",
    judged_by: policy.Policy = policy.ROUNDING,
    takes: str = "",
) -> Query:
    """`torch` and `paddle` are expressions over the distribution `d` and the value `x`."""
    spellings = {"torch": f"lambda d, x: {torch}", "paddle": f"lambda d, x: {paddle or torch}"}
    return Query(symbol(f"distribution {name}", **spellings), judged_by, takes)


helper('''
def torch_leak(d):
    """Zero, with whatever gradient `sample` lets through. REINFORCE relies on there being none."""
    torch.manual_seed(1)
    drawn = d.sample([1])
    return (drawn - drawn.detach()).sum()
''')
helper('''
def paddle_leak(d):
    """Zero, with whatever gradient `sample` lets through. REINFORCE relies on there being none."""
    paddle.seed(1)
    drawn = d.sample([1])
    return (drawn - drawn.detach()).sum()
''')
helper(f'''
def torch_pathwise(d, *names):
    """The gradient of each of many draws for each parameter."""
    shape = [{DRAWS}, *sum(getattr(d, name) for name in names).shape]
    leaves = [getattr(d, name).expand(shape).clone().requires_grad_() for name in names]
    type(d)(*leaves).rsample().sum().backward()
    return [leaf.grad for leaf in leaves]
''')
helper(f'''
def paddle_pathwise(d, *names):
    """The gradient of each of many draws for each parameter, or zero where none reaches it."""
    shape = [{DRAWS}, *sum(getattr(d, name) for name in names).shape]
    leaves = [getattr(d, name).expand(shape).clone().detach() for name in names]
    for leaf in leaves:
        leaf.stop_gradient = False
    type(d)(*leaves).rsample().sum().backward()
    return [paddle.zeros_like(leaf) if leaf.grad is None else leaf.grad for leaf in leaves]
''')

_SUM = policy.ACCUMULATED
_SHAPES = "[list(d.batch_shape), list(d.event_shape)]"
_QUERIES = {
    "log_prob": query("log_prob", "d.log_prob(x)", "", _SUM, "outcome"),
    # A count has no meaningful gradient.
    "log_mass": query("log_mass", "d.log_prob(x.detach())", "", _SUM, "outcome"),
    "log_pmf": query("log_pmf", "d.log_prob(x.detach())", "d.log_pmf(x.detach())", _SUM, "outcome"),
    "entropy": query("entropy", "d.entropy()", "", _SUM),
    "mean": query("mean", "d.mean"),
    "variance": query("variance", "d.variance"),
    "stddev": query("stddev", "d.stddev"),
    "cdf": query("cdf", "d.cdf(x)", "", _SUM, "outcome"),
    "icdf": query("icdf", "d.icdf(x)", "", _SUM, "probability"),
    "sample": query("sample", f"d.sample([{DRAWS}])", "", policy.POOLED),
    "rsample": query("rsample", f"d.rsample([{DRAWS}])", "", policy.POOLED),
    "shapes": query("shapes", _SHAPES),
    "leak": query(
        "leak", "d.log_prob(x) + torch_leak(d)", "d.log_prob(x) + paddle_leak(d)", _SUM, "outcome"
    ),
}
_LABELS = {
    "log_mass": "is log_prob",
    "log_pmf": "is log_prob, which Paddle calls log_pmf",
    "shapes": "is batch_shape and event_shape",
    "leak": "is the gradient through sample",
}


def queries(names: str, pathwise: str = "") -> dict[str, Any]:
    """A menu of those that torch's class has. `pathwise` names the parameters of `rsample`."""
    menu: dict[str, Any] = {
        _LABELS.get(name, f"is {name}"): alone(_QUERIES[name]) if name == "leak" else _QUERIES[name]
        for name in names.split()
    }
    if pathwise:
        code = f"pathwise(d, {', '.join(map(repr, pathwise.split()))})"
        gradients = query(code, f"torch_{code}", f"paddle_{code}", policy.POOLED)
        menu["is the gradient of rsample"] = alone(gradients)
    return menu


def asked(
    draw: Draw,
    menu: Mapping[str, Any],
    outcome: Callable[[], Tensor],
    probability: Callable[[], Tensor] | None = None,
    /,
    **arguments: Any,
) -> Call:
    """The call with a query from the menu, and with the value that this query takes."""
    chosen: Query = draw.pick("the query", menu)
    value = {"outcome": outcome, "probability": probability}.get(chosen.takes)
    call = Call(query=chosen.code, value=value() if value else OMIT, **arguments)
    return call.judged_by(chosen.judged_by)


def script(arguments: str) -> str:
    return f"distribution = $api({arguments})\nquery(distribution, value)"


def signature(parameters: str) -> str:
    return f"({parameters}, query=..., value=None)"
