"""Layers that resize images, or scale them by their neighbouring channels."""

from opdiff.declare import OMIT, Call, Draw, case, port

from ..functional import normalisation  # noqa: F401 (it declares local_response_norm)
from ..functional.resampling import INTERPOLATED, resize
from .common import NN, wraps

EXTENT = "size=None, scale_factor=None"
wraps("UpsamplingNearest2d", "upsample_nearest", f"({EXTENT})(input)", policy=INTERPOLATED)
wraps("UpsamplingBilinear2d", "upsample_bilinear", f"({EXTENT})(input)", policy=INTERPOLATED)


@case(
    f"{NN}.Upsample",
    f"({EXTENT}, mode='nearest', align_corners=None, recompute_scale_factor=None)(input)",
    policy=INTERPOLATED,
)
def upsample(draw: Draw) -> Call:
    given = resize(draw).arguments
    recompute = draw.flag("recompute_scale_factor") if "scale_factor" in given else OMIT
    return Call(**given, recompute_scale_factor=recompute)


wraps("LocalResponseNorm", "local_response_norm", "(size, alpha=0.0001, beta=0.75, k=1.0)(input)")
# Its page has size = 2 * depth_radius, and leaves alpha as it is.
port(
    f"{NN}.LocalResponseNorm",
    "mindspore.nn.LRN",
    call="$api(size // 2, $given(alpha, beta, bias=k))(input)",
)
