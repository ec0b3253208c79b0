"""Making, converting and inspecting tensors."""
