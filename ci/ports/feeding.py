"""What a model's three scripts share. Usage of each: SCRIPT SEED [FOLDER]"""

import sys
from pathlib import Path

import numpy as np

SEED, STEPS = int(sys.argv[1]), 5
FOLDER = Path(sys.argv[2]) if len(sys.argv) > 2 else None
"""With it, torch leaves its first weights there for the ports, and each leaves its results."""
WORDS, CLASSES = 50, 6


def sentences():
    """Left-padded ids, which of them are real, and the next ids with -100 for the padding."""
    random = np.random.default_rng(SEED)
    for _ in range(STEPS):
        ids = random.integers(1, WORDS, (3, 10))
        is_real = np.arange(10) >= np.array([[0], [2], [4]])
        ids = np.where(is_real, ids, 0)
        yield (
            ids[:, :-1].copy(),
            is_real[:, :-1].copy(),
            np.where(is_real[:, :-1], ids[:, 1:], -100),
        )


def pictures():
    random = np.random.default_rng(SEED)
    for _ in range(STEPS):
        yield random.standard_normal((6, 3, 12, 12), "float32"), random.integers(CLASSES, size=6)


def sequences():
    random = np.random.default_rng(SEED)
    for _ in range(STEPS):
        yield random.integers(WORDS, size=(5, 7)), random.integers(CLASSES, size=5)


def keep(name, arrays):
    if FOLDER:
        np.savez(FOLDER / f"{name}.npz", **arrays)
