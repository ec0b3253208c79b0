"""All that a module under cases/ imports. docs/cases.md shows it in use."""

from opdiff.catalogue import policy
from opdiff.catalogue.registry import case, exclude, port, recipe, symbol
from opdiff.inputs import dtypes, fills
from opdiff.inputs.choices import alone, edge, invalid
from opdiff.inputs.draw import Draw
from opdiff.inputs.shapes import SHAPES, Shape, shapes
from opdiff.inputs.values import OMIT, Array, Call, DType, Image, Spread, Tensor

__all__ = [
    "OMIT",
    "SHAPES",
    "Array",
    "Call",
    "DType",
    "Draw",
    "Image",
    "Shape",
    "Spread",
    "Tensor",
    "alone",
    "case",
    "dtypes",
    "edge",
    "exclude",
    "fills",
    "invalid",
    "policy",
    "port",
    "recipe",
    "shapes",
    "symbol",
]
