"""Turns a record into a call of its case, and checks that torch repeats the script's result."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from opdiff.inputs import dtypes
from opdiff.inputs.values import Call, DType, Tensor, Use
from opdiff.programs.layers import OUTPUT
from opdiff.programs.views import RAW
from opdiff.record.masking import masked
from opdiff.search import positions
from opdiff.search.space import Space
from opdiff.tools.trace.recording import Fingerprint, Record
from opdiff.workers.outcomes import Outcome, Output, Returned

_MOST_RANDOM_ELEMENTS = 4096
_CROPPED_SIDE = 4
_REPEATS_WITHIN = 0.02
"""Of the largest element. The script may have run on a card, in a lower precision."""


class NotReplayed(Exception):
    """The message says why, for the user."""


def rebuilt(
    record: Record,
    arguments: Mapping[str, Any],
    state: Mapping[str, Tensor],
    space: Space,
    name_of: Callable[[str, str], str],
) -> tuple[Call, str]:
    """The call, and any change made to it. `name_of` gives the target's name of a weight."""
    case = space.case
    named = (
        _trajectory(record, arguments, name_of)
        if case.is_optimizer
        else positions.named(space, arguments)
    )
    if unknown := [name for name in named if name not in case.signature.names]:
        raise NotReplayed(f"its case has no parameter {unknown[0]}")
    call = Call(**named)
    if any(isinstance(x, Tensor) and x.dtype not in dtypes.ALL for x in call.leaves()):
        raise NotReplayed("it has a dtype that opdiff does not compare")
    call.state = {name: tensor.data for name, tensor in state.items()}
    call.state_dtype = next((DType(tensor.dtype) for tensor in state.values()), None)
    if record.training is not None and (case.uses or case.has_weights):
        call.use = Use.TRAINING if record.training else Use.EVAL
    if case.policy.is_random:
        return _few_elements(call, record)
    if record.training is not False and (rate := positions.dropout_of(call, space)):
        call.arguments[rate] = 0.0
        return call, "without dropout, since the random numbers differ by design"
    return call, ""


def _trajectory(
    record: Record, arguments: Mapping[str, Any], name_of: Callable[[str, str], str]
) -> dict[str, Any]:
    names = [f"layer{at}.{name_of(*origin)}" for at, origin in enumerate(record.origins)]
    named = {**arguments, "params": dict(zip(names, arguments["params"], strict=True))}
    group = dict(named.pop("group"))
    return {**named, "group": group} if group else named


def _few_elements(call: Call, record: Record) -> tuple[Call, str]:
    """A random call is drawn hundreds of times."""
    tensors = [leaf for leaf in call.leaves() if isinstance(leaf, Tensor)]
    if (
        len(tensors) == 1
        and not call.state
        and record.result
        and list(tensors[0].shape) == record.result.shape
    ):
        corner = (slice(_CROPPED_SIDE),) * tensors[0].ndim
        cropped = call.map(
            lambda x: Tensor(x.data[corner].copy(), x.dtype) if x is tensors[0] and x.ndim else x
        )
        return cropped, "by distribution, on a corner of its input"
    sizes = [
        *(x.data.size for x in tensors),
        math.prod(record.result.shape) if record.result else 0,
    ]
    if max(sizes) > _MOST_RANDOM_ELEMENTS:
        raise NotReplayed("it is random, and too large to draw many times")
    return call, "by distribution"


def check_repeats(
    recorded: Fingerprint | None, outcome: Outcome, has_values: bool, under_autocast: bool
) -> None:
    """A call that we rebuilt wrongly must never pass for the script's."""
    if why := _mismatch(recorded, outcome, has_values):
        raise NotReplayed("it ran under autocast" if under_autocast else why)


def _mismatch(recorded: Fingerprint | None, outcome: Outcome, has_values: bool) -> str:
    if not isinstance(outcome, Returned):
        return f"torch rejects the call as opdiff rebuilt it: {masked(str(outcome))}"
    if recorded is None:
        return ""
    first = _first_tensor(outcome.output.at([RAW]) or outcome.output.at([OUTPUT]) or outcome.output)
    if (
        first is None
        or first.data is None
        or (list(first.data.shape), first.dtype) != (recorded.shape, recorded.dtype)
    ):
        return "torch gives another shape or dtype outside the script"
    ours, theirs = (
        first.data.reshape(-1)[:: recorded.step].real.astype(float),
        np.array(recorded.values),
    )
    slack = _REPEATS_WITHIN * abs(theirs[np.isfinite(theirs)]).max(initial=0)
    if has_values and not np.allclose(ours, theirs, rtol=0, atol=slack, equal_nan=True):
        return "torch gives other values outside the script"
    return ""


def _first_tensor(output: Output) -> Output | None:
    if output.items is None:
        return output if output.form in ("tensor", "array") else None
    return next(filter(None, map(_first_tensor, output.items.values())), None)
