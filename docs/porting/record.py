"""What torch's run leaves for a port: its starting point, and the results to match."""

from pathlib import Path

import numpy as np

STEPS = 10
TOLERANCE = 1e-4
"""Rounding in float32 stays near 1e-6 over these steps."""


def start_of(path):
    """The file beside the record that holds torch's first weights."""
    return Path(path).with_suffix(".start.npz")


def compare(record, losses, weights, output):
    """Prints the largest differences from torch, and returns the exit status."""
    expected = {
        name.removeprefix("end/"): record[name] for name in record if name.startswith("end/")
    }
    differences = {
        "loss": abs(np.array(losses) - record["losses"]).max(),
        "weights": max(abs(weights[name] - expected[name]).max() for name in expected),
        "eval output": abs(output - record["output"]).max(),
    }
    for name, difference in differences.items():
        print(f"{name}: {'matches' if difference < TOLERANCE else 'differs'} ({difference:.1e})")
    return int(not all(difference < TOLERANCE for difference in differences.values()))
