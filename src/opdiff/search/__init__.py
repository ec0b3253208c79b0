"""Finds the ways in which one pair differs. It knows no baseline."""
