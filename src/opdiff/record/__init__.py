"""The format of results.json."""
