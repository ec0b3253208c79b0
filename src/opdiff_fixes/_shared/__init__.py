"""Logic that needs no framework, and that both targets use."""
