"""What to write for an API, and whether a claim holds, from what has been measured."""
