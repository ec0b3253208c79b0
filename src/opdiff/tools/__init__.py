"""The commands that look at a user's own model or table."""
