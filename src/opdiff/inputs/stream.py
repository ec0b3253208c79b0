"""Random numbers from a hash: the same on every machine and under every numpy release."""

import hashlib

import numpy as np

from opdiff.inputs.dtypes import Data


def uniform(key: str, count: int) -> Data:
    """`count` numbers in [0, 1). A shorter stream is a prefix of a longer one."""
    words = np.frombuffer(hashlib.shake_128(key.encode()).digest(4 * count), dtype="<u4")
    return np.asarray(words / 2.0**32)


def permutation(key: str, count: int) -> Data:
    return np.argsort(uniform(key, count), kind="stable")


def stable_hash(key: str) -> int:
    return int.from_bytes(hashlib.shake_128(key.encode()).digest(4), "little")
