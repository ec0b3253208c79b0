"""`einsum`, as transposes and matrix products from left to right.

The plan needs only the shapes, so a compiler can take it for a constant.
"""

from __future__ import annotations

import math
import string
from functools import lru_cache
from typing import Any

_LETTERS = string.ascii_uppercase + string.ascii_lowercase
"""In the order of torch's sublist numbers, which is also that of an implicit result."""
Axes = tuple[int, ...]
Preparation = tuple[tuple[Axes, ...], Axes, Axes]
"""For one operand: the pairs of axes to take diagonals of, its shape then, and the axes to sum."""
Product = tuple[Axes, Axes, Axes, Axes, Axes]
"""The order and the shape of the left and of the right factor, and the shape of their product."""
Plan = tuple[tuple[Preparation, ...], tuple[Product, ...], Axes, Axes]
"""The last two are the order and the shape of the result."""


def equation_and_operands(arguments: tuple[Any, ...]) -> tuple[str, tuple[Any, ...]]:
    """From any of torch's three ways to call it."""
    if isinstance(arguments[0], str):
        is_packed = len(arguments) == 2 and isinstance(arguments[1], (list, tuple))
        return arguments[0], tuple(arguments[1] if is_packed else arguments[1:])
    equation = ",".join([_spelt(sublist) for sublist in arguments[1::2]])
    if len(arguments) % 2:
        return equation + "->" + _spelt(arguments[-1]), arguments[:-1:2]
    return equation, arguments[::2]


def contracted(ops: Any, matmul: Any, operands: tuple[Any, ...], plan: Plan) -> Any:
    preparations, products, order, _ = plan
    result, dtype = _prepared(ops, operands[0], preparations[0]), operands[0].dtype
    for at in range(len(products)):
        left_order, left_shape, right_order, right_shape, shape = products[at]
        left = _ordered(ops, result, left_order).reshape(left_shape)
        right = _prepared(ops, operands[at + 1], preparations[at + 1])
        right = _ordered(ops, right, right_order).reshape(right_shape)
        if left.dtype != dtype or right.dtype != dtype:
            # A sum has widened its integers.
            left, right = left.astype(dtype), right.astype(dtype)
        result = (left * right if left_shape[-1] == 1 else matmul(left, right)).reshape(shape)
    return _ordered(ops, result, order)


@lru_cache(maxsize=1024)
def plan_of(equation: str, shapes: tuple[Axes, ...]) -> Plan:
    terms, wanted = _labelled(equation, [len(shape) for shape in shapes])
    sizes: dict[int, int] = {}
    for term, shape in zip(terms, shapes):
        for label, size in zip(term, shape):
            is_square = size == shape[term.index(label)]
            if not is_square or (size != 1 and sizes.get(label, 1) not in (1, size)):
                raise ValueError(f"the shapes {shapes} do not fit {equation!r}")
            sizes[label] = sizes.get(label, 1) if size == 1 else size
    # An axis that would be broadcast is dropped instead.
    held = [{a for a, n in zip(t, shape) if n == sizes[a]} for t, shape in zip(terms, shapes)]
    preparations, kept = [], []
    for at, term in enumerate(terms):
        diagonals, labels = _diagonals(term)
        labels = [label for label in labels if label in held[at]]
        needed = set(wanted).union(*held[:at], *held[at + 1 :])
        summed = tuple(axis for axis, label in enumerate(labels) if label not in needed)
        preparations.append((diagonals, tuple(sizes[label] for label in labels), summed))
        kept.append([label for label in labels if label in needed])
    labels, products = kept[0], []
    for at in range(1, len(kept)):
        product, labels = _product(labels, kept[at], set(wanted).union(*kept[at + 1 :]), sizes)
        products.append(product)
    order, shape = tuple(map(labels.index, wanted)), tuple(sizes[label] for label in wanted)
    return tuple(preparations), tuple(products), order, shape


def _spelt(sublist: Any) -> str:
    return "".join(["..." if label is Ellipsis else _LETTERS[label] for label in sublist])


def _labelled(equation: str, ranks: list[int]) -> tuple[list[list[int]], list[int]]:
    """A number for each axis of the operands and of the result. An ellipsis's are negative."""
    given, arrow, result = equation.replace(" ", "").partition("->")
    texts = given.split(",")
    if len(texts) != len(ranks):
        raise ValueError(f"{equation!r} is not for {len(ranks)} operands")
    counts = [rank - len(text.replace("...", "")) for text, rank in zip(texts, ranks)]
    terms = [_labels(text, count) for text, count in zip(texts, counts)]
    if [len(term) for term in terms] != ranks:
        raise ValueError(f"{equation!r} is not for operands of {ranks} axes")
    if not arrow:
        result = "..." + "".join(letter for letter in _LETTERS if given.count(letter) == 1)
    wanted = _labels(result, max(counts))
    if len(set(wanted)) < len(wanted) or set(wanted).difference(*terms):
        raise ValueError(f"the result of {equation!r} repeats a letter or has an unknown one")
    return terms, wanted


def _labels(text: str, count: int) -> list[int]:
    before, dots, after = text.partition("...")
    if not set(before + after) <= set(_LETTERS):
        raise ValueError(f"{text!r} may only have letters and one ellipsis")
    unnamed = range(-count if dots else 0, 0)
    return [*map(_LETTERS.index, before), *unnamed, *map(_LETTERS.index, after)]


def _diagonals(term: list[int]) -> tuple[tuple[Axes, ...], list[int]]:
    """The pairs of axes with one label, and the labels after each has become the last axis."""
    pairs: list[Axes] = []
    for label in dict.fromkeys(term):
        while term.count(label) > 1:
            first = term.index(label)
            pairs.append((first, term.index(label, first + 1)))
            term = [*(other for at, other in enumerate(term) if at not in pairs[-1]), label]
    return tuple(pairs), term


def _product(
    left: list[int], right: list[int], needed: set[int], sizes: dict[int, int]
) -> tuple[Product, list[int]]:
    batch = [label for label in left if label in right and label in needed]
    inner = [label for label in left if label in right and label not in needed]
    rows = [label for label in left if label not in right]
    columns = [label for label in right if label not in left]
    b, m, k, n = (math.prod(map(sizes.__getitem__, part)) for part in (batch, rows, inner, columns))
    labels, lead = batch + rows + columns, (b,) if batch else ()
    product = (
        tuple(map(left.index, batch + rows + inner)),
        (*lead, m, k),
        tuple(map(right.index, batch + inner + columns)),
        (*lead, k, n),
        tuple(sizes[label] for label in labels),
    )
    return product, labels


def _prepared(ops: Any, x: Any, preparation: Preparation) -> Any:
    diagonals, shape, summed = preparation
    for first, second in diagonals:
        x = ops.diagonal(x, 0, first, second)
    x = x if len(shape) == x.ndim else x.reshape(shape)
    return x.sum(summed) if summed else x


def _ordered(ops: Any, x: Any, order: Axes) -> Any:
    return x if order == tuple(range(len(order))) else ops.transpose(x, order)
