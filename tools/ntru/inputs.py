# SPDX-License-Identifier: Apache-2.0
"""Reads a whole file, without trusting it to be small."""

from pathlib import Path

MB = 1 << 20


def read(path: Path, limit: int = MB) -> bytes:
    """Raises OSError, or ValueError for more than `limit` bytes."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(f"{path}: it is larger than {limit // MB} MB")
    return data
