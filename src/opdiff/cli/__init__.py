"""The `opdiff` command."""
