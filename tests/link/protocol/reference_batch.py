# SPDX-License-Identifier: Apache-2.0
"""Writes the batches of docs/internals/protocol.md, for numbers. It shares nothing with the C."""

import zlib
from typing import NamedTuple


class Reading(NamedTuple):
    boot: int
    seq: int
    #: Milliseconds, or None.
    age: int | None
    #: Each is a name, a unit, a mantissa and an exponent.
    values: list
    dropped: int = 0


def count(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + count(number >> 7)


def fold(number):
    return 2 * number if number >= 0 else -2 * number - 1


def difference(new, old):
    return count(fold((new - old + 2**31) % 2**32 - 2**31))


def digest(entry):
    return bytes([len(entry)]) + zlib.crc32(entry).to_bytes(4)


class Writer:
    """For one session. Its dictionary must not fill."""

    def __init__(self, memo=b""):
        self._known = [memo[at : at + 5] for at in range(0, len(memo), 5)]
        self._base, self._turn = Reading(0, 0, None, []), 0

    def write(self, readings):
        entries, last, ages = list(self._known), self._base, []
        out = bytes([self._turn | len(entries)])
        for reading in readings:
            entry = b"".join(
                bytes([0, exponent & 255]) + f"{name}\0{unit}\0".encode()
                for name, unit, _, exponent in reading.values
            )
            if digest(entry) not in entries:
                entries.append(digest(entry))
                out += bytes([7, len(entry)]) + entry
            numbered = (reading.boot, reading.seq) != (last.boot, last.seq + 1)
            dropped = reading.dropped != last.dropped
            out += bytes([entries.index(digest(entry)) | 7 << 3 | numbered << 6 | dropped << 7])
            out += difference(reading.boot, last.boot) + count(reading.seq) if numbered else b""
            out += count(reading.dropped) if dropped else b""
            expected = 2 * ages[-1] - ages[-2] if len(ages) > 1 else sum(ages)
            ages.append(0 if reading.age is None else reading.age + 1)
            out += difference(ages[-1], expected)
            for _, _, mantissa, _ in reading.values:
                out += bytes([fold(mantissa) & 255]) + count(fold(mantissa) >> 8)
            last = reading
        self._offered = entries, last
        return out

    def acknowledged(self):
        self._known, self._base = self._offered
        self._turn ^= 0x80
