# SPDX-License-Identifier: Apache-2.0
"""Reads a user's file, without trusting it to be small or to be UTF-8."""

from pathlib import Path
from typing import NamedTuple

MB = 1 << 20


class Decoded(NamedTuple):
    text: str
    #: In lower case.
    encoding: str


def read(path: Path, limit: int = MB) -> bytes:
    """Raises OSError, or ValueError for more than `limit` bytes."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        most = f"{limit:,} bytes" if limit % MB else f"{limit // MB} MB"
        raise ValueError(f"{path}: it is larger than {most}")
    return data


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """By `encoding` if that fits, else by a byte-order mark, else as UTF-8 or Windows-1252."""
    from bs4 import UnicodeDammit  # Slow to import, and not every command reads text.

    named, usual = [encoding] if encoding else [], ["utf-8", "windows-1252", "latin-1"]
    found = UnicodeDammit(data, known_definite_encodings=named, user_encodings=usual)
    return Decoded(found.unicode_markup or "", found.original_encoding or "utf-8")


def text(data: bytes) -> str:
    """Without zero bytes, which a serial line leaves in a log at each reset."""
    return decode(data).text.replace("\0", "")
