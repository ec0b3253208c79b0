"""torch.nn.functional, and the layers that only wrap it."""
