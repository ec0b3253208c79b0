"""Linear algebra and signal processing."""
