"""Runs inside the traced script's process. It needs only Python 3.9, numpy and torch."""
