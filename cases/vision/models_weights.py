"""Where paddle.vision.models keeps each tensor of torchvision's models."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from opdiff.declare import Weights

Replacement = str | Callable[[re.Match[str]], str]
_STATISTICS = {"running_mean$": "_mean", "running_var$": "_variance"}


def _rewritten(rules: Mapping[str, Replacement], linear: str = "$^") -> Weights:
    """Every rule is applied in turn. `linear` matches torch's layers whose weight is transposed."""

    def name_of(name: str) -> str:
        is_linear = re.fullmatch(rf"({linear})\.weight", name)
        for pattern, replacement in {**rules, **_STATISTICS}.items():
            name = re.sub(pattern, replacement, name)
        return f"{name}.T" if is_linear else name

    return Weights(name_of)


RESNET = _rewritten({}, "fc")
VGG = MOBILENET_V2 = _rewritten({}, r"classifier\.\d")

_ALEXNET = {
    **{"features.0": "_conv1._conv", "features.3": "_conv2._conv", "features.6": "_conv3"},
    **{"features.8": "_conv4", "features.10": "_conv5._conv"},
    **{"classifier.1": "_fc6", "classifier.4": "_fc7", "classifier.6": "_fc8"},
}
ALEXNET = _rewritten({r"^\w+\.\d+": lambda found: _ALEXNET[found[0]]}, r"classifier\.\d")

DENSENET = _rewritten(
    {
        r"^features\.norm5": "batch_norm",
        r"^features\.(conv|norm)0": r"conv1_func.\1",
        r"^features\.denseblock(\d)\.denselayer(\d+)\.(conv|norm)(\d)": lambda m: (
            f"db_conv_{int(m[1]) + 1}.conv{int(m[1]) + 1}_{m[2]}.bn_ac_func{m[4]}.{m[3]}"
        ),
        r"^features\.transition(\d)": lambda m: f"tr_conv{int(m[1]) + 1}_blk.conv_ac_func",
        r"\.conv\.": "._conv.",
        r"\.norm\.": "._batch_norm.",
        "^classifier": "out",
    },
    "classifier",
)

_MIXED = ("5b", "5c", "5d", "6a", "6b", "6c", "6d", "6e", "7a", "7b", "7c")
INCEPTION = _rewritten(
    {
        "^Conv2d": "inception_stem.conv",
        r"^Mixed_(\w+)": lambda found: f"inception_block_list.{_MIXED.index(found[1])}",
        "branch_pool": "branch_pool_conv",
        r"\.conv\.": ".0.",
        r"\.bn\.": ".1.",
    },
    "fc",
)


def _shuffle_unit(found: re.Match[str]) -> str:
    stage, unit, branch, place = map(int, found.groups())
    starts = {0: "dw", 2: "linear"} if branch == 1 else {0: "pw", 3: "dw", 5: "linear"}
    start = place if place in starts else place - 1
    # Only a stage's first unit has two branches.
    suffix = f"_{branch}" if unit == 0 else ""
    return f"{stage}_{unit + 1}._conv_{starts[start]}{suffix}.{place - start}"


SHUFFLENET = _rewritten(
    {
        "^conv1": "_conv1",
        r"^stage(\d)\.(\d)\.branch(\d)\.(\d)": _shuffle_unit,
        "^conv5": "_last_conv",
        "^fc": "_fc",
    },
    "fc",
)


def squeezenet(fires: Sequence[int]) -> Weights:
    """`fires` are the places of the Fire modules among torch's features."""
    return _rewritten(
        {
            r"^features\.0": "_conv",
            r"^features\.(\d+)": lambda found: f"_conv{fires.index(int(found[1])) + 1}",
            "squeeze": "_conv._conv",
            "expand1x1": "_conv_path1._conv",
            "expand3x3": "_conv_path2._conv",
            r"^classifier\.1": "_conv9",
        }
    )


def mobilenet_v3(blocks: int, excited: Collection[int]) -> Weights:
    """`excited` are the blocks, counted from 1, that have squeeze-and-excitation."""

    def part(found: re.Match[str]) -> str:
        block = int(found[1])
        parts = ["expand_conv"] * (block > 1) + ["bottleneck_conv"]
        parts += ["mid_se"] * (block in excited) + ["linear_conv"]
        return f"blocks.{block - 1}.{parts[int(found[2])]}"

    return _rewritten(
        {
            r"^features\.(\d+)\.block\.(\d)": part,
            r"^features\.0": "conv",
            rf"^features\.{blocks + 1}": "lastconv",
        },
        r"classifier\.\d",
    )
