"""Searches one pair for its divergences and describes each."""
