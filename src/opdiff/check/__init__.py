"""The corpus, and running it against what a baseline allows."""
