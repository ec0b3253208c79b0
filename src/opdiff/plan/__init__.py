"""Decides which samples of a case to run."""
