"""Records the calls of a torch script, and replays each on a target."""
