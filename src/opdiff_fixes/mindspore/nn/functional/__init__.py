"""`torch.nn.functional`, on MindSpore."""

from ._activations import (
    gelu,
    glu,
    hardsigmoid,
    hardswish,
    leaky_relu,
    log_softmax,
    relu,
    relu6,
    rrelu,
    selu,
    silu,
    softmax,
    softmin,
    softplus,
)
from ._attention import multi_head_attention_forward, scaled_dot_product_attention
from ._classification import cross_entropy, nll_loss
from ._convolution import conv1d, conv2d, conv3d, fold, unfold
from ._ctc import ctc_loss
from ._distances import cosine_similarity, normalize
from ._dropout import dropout
from ._linear import embedding, linear
from ._losses import binary_cross_entropy, binary_cross_entropy_with_logits, l1_loss, smooth_l1_loss
from ._max_pooling import max_pool1d, max_pool2d, max_pool3d
from ._normalisation import batch_norm, group_norm, layer_norm, rms_norm
from ._padding import pad
from ._pooling import adaptive_avg_pool1d, adaptive_avg_pool2d, avg_pool1d, avg_pool2d, avg_pool3d
from ._resizing import interpolate, upsample

__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "batch_norm",
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "conv1d",
    "conv2d",
    "conv3d",
    "cosine_similarity",
    "cross_entropy",
    "ctc_loss",
    "dropout",
    "embedding",
    "fold",
    "gelu",
    "glu",
    "group_norm",
    "hardsigmoid",
    "hardswish",
    "interpolate",
    "l1_loss",
    "layer_norm",
    "leaky_relu",
    "linear",
    "log_softmax",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "multi_head_attention_forward",
    "nll_loss",
    "normalize",
    "pad",
    "relu",
    "relu6",
    "rms_norm",
    "rrelu",
    "scaled_dot_product_attention",
    "selu",
    "silu",
    "smooth_l1_loss",
    "softmax",
    "softmin",
    "softplus",
    "unfold",
    "upsample",
]
