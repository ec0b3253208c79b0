"""Judges whether two outcomes agree."""
