"""The public API for declaring cases, ours and a team's own. docs/cases.md shows it in use."""

from opdiff.catalogue import policy
from opdiff.catalogue.registry import by_processor, case, exclude, inputs_of, port, recipe, symbol
from opdiff.catalogue.weights import Weights
from opdiff.inputs import dtypes, fills
from opdiff.inputs.choices import alone, edge, extra, invalid
from opdiff.inputs.draw import Draw
from opdiff.inputs.shapes import MILLION, REAL_SIZES, SHAPES, Shape, shapes
from opdiff.inputs.values import OMIT, Array, Call, DType, Image, Spread, Tensor, Use
from opdiff.programs.helpers import helper

__all__ = [
    "MILLION",
    "OMIT",
    "REAL_SIZES",
    "SHAPES",
    "Array",
    "Call",
    "DType",
    "Draw",
    "Image",
    "Shape",
    "Spread",
    "Tensor",
    "Use",
    "Weights",
    "alone",
    "by_processor",
    "case",
    "dtypes",
    "edge",
    "exclude",
    "extra",
    "fills",
    "helper",
    "inputs_of",
    "invalid",
    "policy",
    "port",
    "recipe",
    "shapes",
    "symbol",
]
