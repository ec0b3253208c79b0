"""Runs torch's programs with `meta` as the default device, as a card would be.

Exits with 1 if one fails for where a tensor lies, which on a card would be a false finding.
`meta` has no data, so neither values nor what follows a missing kernel are tried.
"""

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from fnmatch import fnmatchcase

from opdiff.catalogue.model import Case
from opdiff.catalogue.pairs import all_pairs
from opdiff.programs.helpers import helper
from opdiff.programs.program import Program
from opdiff.search.reference import Reference
from opdiff.search.space import Space
from opdiff.workers.outcomes import Outcome, Raised, Returned
from opdiff.workers.worker import Worker

_PLACEMENT = re.compile(r"(?i)device|\bcpu\b")
_ONLY_META = re.compile(r"no data|Meta' backend|with Meta tensors|meta for Dlpack")
_IS_ON_HOST = 'result = getattr(result, "is_cpu", False)'
_GRADIENT = "its gradient"

helper('''
class AsCard(torch.utils._python_dispatch.TorchDispatchMode):
    """Many of `meta`'s kernels check no device. What is read back is 1, so a program goes on."""

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, func.overloadpacket.__name__
        leaves = torch.utils._pytree.tree_leaves((args, kwargs))
        tensors = [x for x in leaves if isinstance(x, torch.Tensor)]
        has_card_tensor = any(x.is_meta for x in tensors)
        is_on_card = has_card_tensor or str(kwargs.get("device")) == "meta"
        if is_on_card and any(isinstance(x, torch.Generator) for x in leaves):
            raise RuntimeError(f"{name} got a generator of another device")
        if has_card_tensor:
            if name == "_local_scalar_dense":
                return torch.ones((), dtype=args[0].dtype, device="cpu").item()
            if name == "_to_copy" and str(kwargs.get("device")) == "cpu":
                dtype = kwargs.get("dtype") or args[0].dtype
                return torch.ones(args[0].shape, dtype=dtype, device="cpu")
            may_mix = name in ("copy_", "index", "index_put", "index_put_", "_index_put_impl_")
            if not may_mix and any(x.is_cpu and x.ndim for x in tensors):
                raise RuntimeError(f"{name} got tensors of two devices")
        return func(*args, **kwargs)
''')


def cases(globs: Sequence[str]) -> dict[str, Case]:
    """By one torch name for each, since a case's forms share its code."""
    found: dict[Case, str] = {}
    for pair in all_pairs():
        is_small = not pair.case.nightly_only and "resnet18" not in pair.torch_api
        is_asked = any(fnmatchcase(pair.torch_api, glob) for glob in globs)
        if pair.target == "torch" and is_small and is_asked:
            found.setdefault(pair.case, pair.torch_api)
    return {api: case for case, api in found.items()}


def programs(reference: Reference) -> Iterator[tuple[str, Program]]:
    """Each with its title."""
    space, side = reference.space, reference.side
    plainest = space.plainest.call
    yield "the plainest sample", side.program(plainest)
    if variables := side.inexact_variables(plainest):
        yield _GRADIENT, side.backward(plainest, variables)
    for (name, label), sample in space.singles.items():
        is_argument = space.choice((name, label)).role == "argument"
        if is_argument and sample.is_ordinary and sample is not space.plainest:
            yield f"{name} {label}", side.program(sample.call)


def on_meta(program: Program) -> Program:
    """Its result only says whether the call gave a tensor on the CPU."""
    lines = "".join(f"        {line}\n" for line in f"{program.setup}\n{program.body}".splitlines())
    start, end = (f"torch.set_default_device({device!r})" for device in ("meta", None))
    body = f"{start}\ntry:\n    with AsCard():\n{lines}finally:\n    {end}\n{_IS_ON_HOST}"
    return Program(program.arrays, "", body, effort=program.effort)


def is_misplaced(outcome: Outcome) -> bool:
    message = outcome.message if isinstance(outcome, Raised) else ""
    return bool(_PLACEMENT.search(message)) and not _ONLY_META.search(message)


def errors_of(api: str, case: Case, worker: Worker) -> dict[str, str]:
    """Each error of placement, with the first sample that gives it."""
    written = list(programs(Reference(Space(case, 0), api, worker)))
    moved = [on_meta(program) for _, program in written]
    outcomes = worker.run_ahead(moved)
    outcomes += map(worker.run, moved[len(outcomes) :])
    # A result on the CPU counts as a missing kernel, and is not differentiated.
    is_on_host = isinstance(outcomes[0], Returned) and bool(outcomes[0].output.data)
    errors: dict[str, str] = {}
    for (title, program), outcome in zip(written, outcomes, strict=True):
        if is_on_host and title == _GRADIENT:
            continue
        # What torch refuses on the CPU too is no fault of placement.
        if is_misplaced(outcome) and not isinstance(worker.run(program), Raised):
            errors.setdefault(str(outcome), title)
    return errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--api", action="append", help="only the cases that match (globs)")
    chosen = cases(parser.parse_args().api or ["*"])
    failed = 0
    with closing(Worker("torch", sys.executable)) as worker:
        for api, case in chosen.items():
            errors = errors_of(api, case, worker)
            failed += bool(errors)
            for error, title in errors.items():
                print(f"{api}, {title}: {error}", flush=True)
    print(f"{failed} of {len(chosen)} cases lack a placement")
    return int(bool(failed) or not chosen)


if __name__ == "__main__":
    sys.exit(main())
