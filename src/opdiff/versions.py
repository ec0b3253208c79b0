"""Orders the frameworks' versions."""

import re

_DEVELOPMENT = (0, 0, 0)
"""What Paddle's nightly builds call themselves. They are newer than any release."""


def release_of(version: str) -> tuple[int, int, int]:
    """The three numbers of a version. A candidate or nightly build counts as its release."""
    major, minor, patch = [*map(int, re.findall(r"\d{1,9}", version)), 0, 0, 0][:3]
    return (999, 0, 0) if (major, minor, patch) == _DEVELOPMENT else (major, minor, patch)


def is_before(version: str, other: str) -> bool:
    return release_of(version) < release_of(other)


def version_key(version: str) -> tuple[tuple[int, int, int], bool, str]:
    """Sorts the candidates and nightly builds of a release before it."""
    return release_of(version), not re.search(r"\d\.?(a|b|rc|dev)", version), version
