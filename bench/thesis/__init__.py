# SPDX-License-Identifier: Apache-2.0
"""The comparison in Mersin's thesis (2007): binary NTRU against NIST's curves, level by level."""

from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).with_name("binary.c")


class Level(NamedTuple):
    bits: int
    n: int
    q: int
    d: int
    #: The bits of the curve's field, and this module's set of that nominal level, if there is one.
    field: int = 0
    ours: str = ""

    @property
    def binary(self) -> str:
        return f"binary-ntru-{self.n}"

    @property
    def curve(self) -> str:
        return f"p-{self.field}" if self.field else ""


LEVELS = (
    Level(80, 251, 197, 48, 192),
    Level(112, 347, 269, 66, 224, "ees401ep2"),
    Level(128, 397, 307, 74, 256, "ees443ep1"),
    Level(160, 491, 367, 91),
    Level(192, 587, 439, 108, 384, "ees587ep1"),
    Level(256, 787, 587, 140, 521, "ees743ep1"),
)
