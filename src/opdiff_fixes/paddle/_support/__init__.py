"""What the entries of this target share. Nothing here is public."""
