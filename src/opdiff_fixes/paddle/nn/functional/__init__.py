"""`torch.nn.functional`, on Paddle."""

from ._activations import (
    gelu,
    glu,
    hardsigmoid,
    hardswish,
    log_softmax,
    relu,
    relu6,
    rrelu,
    rrelu_,
    silu,
    softmax,
    softplus,
)
from ._attention import multi_head_attention_forward, scaled_dot_product_attention
from ._classification import cross_entropy
from ._convolution import conv1d, conv2d, conv3d, fold, unfold
from ._ctc import ctc_loss
from ._distances import cosine_similarity, normalize
from ._dropout import alpha_dropout, dropout, dropout1d, dropout2d, dropout3d, feature_alpha_dropout
from ._fractional_pooling import fractional_max_pool2d, fractional_max_pool3d
from ._grids import affine_grid, grid_sample
from ._linear import embedding, linear
from ._losses import binary_cross_entropy_with_logits, l1_loss, smooth_l1_loss
from ._max_pooling import max_pool1d, max_pool2d, max_pool3d
from ._normalisation import batch_norm, group_norm, instance_norm, layer_norm, rms_norm
from ._padding import pad
from ._pooling import (
    adaptive_avg_pool1d,
    adaptive_avg_pool2d,
    avg_pool1d,
    avg_pool2d,
    avg_pool3d,
    lp_pool1d,
    lp_pool2d,
)
from ._resizing import interpolate, upsample

__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "affine_grid",
    "alpha_dropout",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "batch_norm",
    "binary_cross_entropy_with_logits",
    "conv1d",
    "conv2d",
    "conv3d",
    "cosine_similarity",
    "cross_entropy",
    "ctc_loss",
    "dropout",
    "dropout1d",
    "dropout2d",
    "dropout3d",
    "embedding",
    "feature_alpha_dropout",
    "fold",
    "fractional_max_pool2d",
    "fractional_max_pool3d",
    "gelu",
    "glu",
    "grid_sample",
    "group_norm",
    "hardsigmoid",
    "hardswish",
    "instance_norm",
    "interpolate",
    "l1_loss",
    "layer_norm",
    "linear",
    "log_softmax",
    "lp_pool1d",
    "lp_pool2d",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "multi_head_attention_forward",
    "normalize",
    "pad",
    "relu",
    "relu6",
    "rms_norm",
    "rrelu",
    "rrelu_",
    "scaled_dot_product_attention",
    "silu",
    "smooth_l1_loss",
    "softmax",
    "softplus",
    "unfold",
    "upsample",
]
