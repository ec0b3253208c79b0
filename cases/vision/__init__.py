"""torchvision: transforms, operators and models."""
