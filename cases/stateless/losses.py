"""Loss and distance layers."""

from opdiff.declare import OMIT, Call, Draw, case, invalid, policy

from ..functional import classification  # noqa: F401 (it declares the functions)
from ..functional.common import HINGE
from ..functional.distances import COSINE
from ..functional.losses import distance
from .common import NN, wraps


def loss(
    layer: str,
    function: str,
    parameters: str = "",
    judged: policy.Policy = policy.ROUNDING,
    inputs: str = "input, target",
) -> None:
    """Each takes `reduction` after these parameters."""
    listed = ", ".join(filter(None, (parameters, "reduction='mean'")))
    wraps(layer, function, f"({listed})({inputs})", policy=judged)


LOG = policy.LOG_PROBABILITY
PAIR, TRIPLET = "input1, input2, target", "anchor, positive, negative"

loss("NLLLoss", "nll_loss", "weight=None, ignore_index=-100")
loss("PoissonNLLLoss", "poisson_nll_loss", "log_input=True, full=False, eps=1e-08", LOG)
loss("GaussianNLLLoss", "gaussian_nll_loss", "full=False, eps=1e-06", LOG, "input, target, var")
loss(
    "CTCLoss",
    "ctc_loss",
    "blank=0, zero_infinity=False",
    LOG,
    "log_probs, targets, input_lengths, target_lengths",
)
loss("SoftMarginLoss", "soft_margin_loss", judged=LOG)
loss("MultiLabelSoftMarginLoss", "multilabel_soft_margin_loss", "weight=None", LOG)
loss("MultiLabelMarginLoss", "multilabel_margin_loss", judged=HINGE)
loss("MultiMarginLoss", "multi_margin_loss", "p=1, margin=1.0, weight=None", HINGE)
loss("HingeEmbeddingLoss", "hinge_embedding_loss", "margin=1.0")
loss("MarginRankingLoss", "margin_ranking_loss", "margin=0.0", inputs=PAIR)
loss("CosineEmbeddingLoss", "cosine_embedding_loss", "margin=0.0", COSINE, PAIR)
loss(
    "TripletMarginLoss",
    "triplet_margin_loss",
    "margin=1.0, p=2.0, eps=1e-06, swap=False",
    HINGE,
    TRIPLET,
)
loss(
    "TripletMarginWithDistanceLoss",
    "triplet_margin_with_distance_loss",
    "distance_function=None, margin=1.0, swap=False",
    HINGE,
    TRIPLET,
)
wraps("CosineSimilarity", "cosine_similarity", "(dim=1, eps=1e-08)(x1, x2)", policy=COSINE)
wraps("PairwiseDistance", "pairwise_distance", "(p=2.0, eps=1e-06, keepdim=False)(x1, x2)")


@case(f"{NN}.HuberLoss", "(reduction='mean', delta=1.0)(input, target)")
def huber(draw: Draw) -> Call:
    delta = draw.pick("delta", [OMIT, 1.0, 0.5, 2.0, invalid(0.0)])
    return Call(**distance(draw).arguments, delta=delta)
