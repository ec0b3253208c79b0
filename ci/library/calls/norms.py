"""Normalisation and losses."""

from table import timed

F = ".nn.functional"

timed(
    "nn.LayerNorm",
    "(4 * H)(x)",
    paddle=".nn.LayerNorm(4 * H)(x)",
    mindspore=".nn.LayerNorm((4 * H,))(x)",
)
timed(
    "nn.GroupNorm",
    "(2, C)(images)",
    paddle=".nn.GroupNorm(2, C)(images)",
    mindspore=".nn.GroupNorm(2, C)(images)",
)
timed(
    "nn.BatchNorm1d",
    "(H)(rows)",
    paddle=".nn.BatchNorm1D(H)(rows)",
    mindspore=".nn.BatchNorm1d(H)(rows)",
    rows="floats(B * T, H)",
)
timed(
    "nn.BatchNorm2d",
    "(C)(images)",
    paddle=".nn.BatchNorm2D(C)(images)",
    mindspore=".nn.BatchNorm2d(C)(images)",
)
timed(
    "nn.functional.layer_norm",
    "(x, (4 * H,), w, b)",
    paddle=f"{F}.layer_norm(x, (4 * H,), w, b)",
    mindspore=".ops.LayerNorm(-1, -1, 1e-5)(x, w, b)[0]",
    w="floats(4 * H)",
    b="floats(4 * H)",
)
timed(
    "nn.functional.group_norm",
    "(images, 1, w, b)",
    paddle=f"{F}.group_norm(images, 1, weight=w, bias=b)",
    mindspore=".ops.group_norm(images, 1, w, b)",
    w="floats(C)",
    b="floats(C)",
)
timed(
    "nn.functional.batch_norm",
    "(images, mean, variance, w, b, True)",
    paddle=f"{F}.batch_norm(images, mean, variance, w, b, True)",
    mindspore=".ops.batch_norm(images, mean, variance, w, b, True)",
    setup="mean, variance = floats(C), floats(C)",
    w="floats(C)",
    b="floats(C)",
)
timed(
    "nn.functional.normalize",
    "(x, dim=-1)",
    paddle=f"{F}.normalize(x, axis=-1)",
    mindspore="x / (x * x).sum(-1, keepdims=True).sqrt().clamp(1e-12)",
)
timed(
    "nn.functional.cross_entropy",
    "(logits, labels)",
    paddle=f"{F}.cross_entropy(logits, labels)",
    mindspore=".ops.cross_entropy(logits, labels)",
)
timed(
    "nn.CrossEntropyLoss",
    "()(logits, labels)",
    paddle=".nn.CrossEntropyLoss()(logits, labels)",
    mindspore=".nn.CrossEntropyLoss()(logits, labels.int())",
)
timed(
    "nn.functional.binary_cross_entropy_with_logits",
    "(x, truth)",
    paddle=f"{F}.binary_cross_entropy_with_logits(x, truth)",
    mindspore=".ops.binary_cross_entropy_with_logits(x, truth)",
    why_paddle="It moves a copy of the logits off 0, where the kernel's gradient is wrong.",
    setup="truth = floats(B, T, 4 * H) - 0.1",
)
timed(
    "nn.functional.l1_loss",
    "(x, y, reduction='sum')",
    paddle=f"{F}.l1_loss(x, y, 'sum')",
    mindspore=".ops.l1_loss(x, y, 'sum')",
)
timed(
    "nn.functional.smooth_l1_loss",
    "(x, y, reduction='sum', beta=1 / 9)",
    paddle=f"{F}.smooth_l1_loss(x, y, 'sum', 1 / 9, False)",
    mindspore=".ops.smooth_l1_loss(x, y, 1 / 9, 'sum')",
)
# Models concatenate the targets, which neither native call takes.
timed(
    "nn.functional.ctc_loss",
    "(scores, joined, frames, lengths)",
    paddle=f"{F}.ctc_loss(scores, padded, frames, lengths)",
    mindspore=".ops.ctc_loss(scores, padded, frames, lengths)[0]",
    setup="""
padded = (integers(C - 1, B, T // 2) + 1).astype("int32")
joined, frames, lengths = padded.flatten(), tensor([4 * T] * B), tensor([T // 2] * B)
""",
    why_paddle="Torch adds exp(log_probs) to the gradient, so that is kept in memory too.",
    scores="floats(4 * T, B, C)",
)
