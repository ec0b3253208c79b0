"""Holds a user's mapping table against the baselines."""
