"""Elementwise functions that torch offers under a second name."""

from __future__ import annotations

from .. import _activations, _special_functions

gammainc = _special_functions.igamma
gammaincc = _special_functions.igammac
log_softmax = _activations.log_softmax
sinc = _special_functions.sinc
