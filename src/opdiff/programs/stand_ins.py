"""What the cases' scripts use in passing, for the releases that do not have it yet.

Without these, an old release would be blamed for a line of ours that is not under test.
"""

import re

from opdiff.programs.dialects import Dialect
from opdiff.programs.helpers import helper
from opdiff.programs.program import Program

_SUPPLIED = re.compile(r"\.requires_grad|paddle\.(?:asarray|manual_seed)")

helper('''
def supply_torch_spellings():
    """Names that this script uses in passing, and that Paddle gained later."""

    def require(x, requires_grad=True):
        x.stop_gradient = not requires_grad
        return x

    if not hasattr(paddle.Tensor, "requires_grad"):
        paddle.Tensor.requires_grad = property(lambda x: not x.stop_gradient, require)
    paddle.Tensor.requires_grad_ = getattr(paddle.Tensor, "requires_grad_", require)
    paddle.asarray = getattr(paddle, "asarray", paddle.to_tensor)
    paddle.manual_seed = getattr(paddle, "manual_seed", paddle.seed)
''')


def stand_ins(dialect: Dialect, api: str, program: Program) -> list[str]:
    """The lines that must come before the program. The API under test is never supplied."""
    if not dialect.lacks_torch_spellings or _SUPPLIED.search(api):
        return []
    is_needed = any(map(_SUPPLIED.search, (program.body, *program.helpers)))
    return ["supply_torch_spellings()"] * is_needed
