"""One run: its settings, its environments, and the work for each pair."""
