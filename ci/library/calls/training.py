"""Modules, optimizers and clipping."""

from table import timed, untimed

untimed(
    "nn.Parameter nn.ModuleList nn.ModuleDict nn.Module.add_module nn.Module.apply"
    " nn.Module.children nn.Module.eval nn.Module.modules nn.Module.named_children"
    " nn.Module.named_modules nn.Module.named_parameters nn.Module.parameters"
    " nn.Module.register_buffer nn.Module.train",
    "It only holds, lists or switches layers and parameters.",
)

_SUBCLASSES = """
def doubling(base):
    class Doubling(base):
        def forward(self, input):
            return input * 2
        construct = forward
    return Doubling()
"""
timed(
    "nn.Module",
    "doubling(fixes.nn.Module)(x)",
    paddle="doubling(paddle.nn.Layer)(x)",
    mindspore="doubling(mindspore.nn.Cell)(x)",
    setup=_SUBCLASSES,
)
timed(
    "nn.Sequential",
    "fixes.nn.Sequential(fixes.nn.ReLU(), fixes.nn.ReLU())(x)",
    paddle=".nn.Sequential(fixes.nn.ReLU(), fixes.nn.ReLU())(x)",
    mindspore=".nn.SequentialCell(fixes.nn.ReLU(), fixes.nn.ReLU())(x)",
)

# A block's matrices and vectors, with their gradients. Each side has its own.
_SHAPES = "shapes = [(H, H), (H,), (4 * H, H), (4 * H,)]"
_ON_PADDLE = f"""{_SHAPES}
ours, theirs = ([fixes.nn.Parameter(floats(*shape)) for shape in shapes] for _ in range(2))
sum((weight * weight).sum() for weight in ours + theirs).backward()
"""
_ON_MINDSPORE = f"""{_SHAPES}
ours, theirs = ([fixes.nn.Parameter(floats(*shape)) for shape in shapes] for _ in range(2))
grads = tuple(floats(*shape) for shape in shapes)
"""
timed(
    "optim.AdamW",
    "fixes.optim.AdamW.step(optimizer)",
    paddle="native.step()",
    setup=f"{_ON_PADDLE}optimizer = fixes.optim.AdamW(ours)\n"
    "native = paddle.optimizer.AdamW(parameters=theirs)",
    backward=False,
)
# The native optimizer is compiled, and returns before it is done unless a weight is read.
timed(
    "optim.AdamW",
    "fixes.optim.AdamW.__call__(optimizer, grads), ours[-1].asnumpy()",
    mindspore="native(grads), theirs[-1].asnumpy()",
    setup=f"{_ON_MINDSPORE}optimizer = fixes.optim.AdamW(ours)\n"
    "native = mindspore.nn.AdamWeightDecay(theirs, weight_decay=0.01)",
    backward=False,
)
timed(
    "nn.utils.clip_grad_norm_",
    "(ours, 1e-3)",
    paddle=".nn.utils.clip_grad_norm_(theirs, 1e-3)",
    setup=_ON_PADDLE,
    backward=False,
)
timed(
    "nn.utils.clip_grad_norm_",
    "(grads, 1.0)",
    mindspore=".ops.clip_by_norm(unclipped, 1.0)",
    setup=f"{_ON_MINDSPORE}unclipped = tuple(floats(*shape) for shape in shapes)",
    backward=False,
)
