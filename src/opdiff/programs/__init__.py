"""Turns a call into the source text that a framework runs."""
