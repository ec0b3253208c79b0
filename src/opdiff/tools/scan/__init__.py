"""Reads torch code without running it, and says which findings it may meet."""
