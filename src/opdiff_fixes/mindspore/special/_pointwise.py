"""Elementwise functions that torch offers under a second name."""

from __future__ import annotations

from .. import _special_functions, _unary

erfinv = _special_functions.erfinv
round = _unary.round
sinc = _special_functions.sinc
xlogy = _special_functions.xlogy
