"""What earlier runs observed, and how a run compares with it."""
