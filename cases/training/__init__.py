"""Optimizers, schedulers and clipping, by their trajectories."""
