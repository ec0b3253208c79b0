"""Environments for other releases of the frameworks, made with uv."""
