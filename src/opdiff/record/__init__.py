"""What is kept of a pair, in results and baselines alike, and what changed between two."""
