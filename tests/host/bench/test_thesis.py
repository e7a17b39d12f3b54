# SPDX-License-Identifier: Apache-2.0
"""The binary sets compute the scheme that they name. A round trip alone would pass with r = 0."""

import struct

import pytest

from bench import thesis
from bench.peers import driver

FIRST, *REST = thesis.LEVELS


@pytest.mark.parametrize(
    "level",
    [FIRST, *(pytest.param(level, marks=pytest.mark.full) for level in REST)],
    ids=lambda level: level.binary,
)
def test_the_key_and_the_ciphertext_have_their_form(level):
    n, q, d = level.n, level.q, level.d
    trip = driver.round_trip("cortex-m0", level.binary)
    size = -(-n * q.bit_length() // 8)
    assert trip.sizes == (size, size)
    ones = struct.unpack_from(f"<{d}H", trip.keys, size + size % 2)
    assert len(set(ones)) == d

    def unpacked(data, bits):
        return [int.from_bytes(data, "little") >> bits * i & (1 << bits) - 1 for i in range(n)]

    def times_f(a):
        return [(a[i] + 2 * sum(a[i - one] for one in ones)) % q for i in range(n)]

    h, e = (unpacked(data[:size], q.bit_length()) for data in (trip.keys, trip.ciphertext))
    assert sorted(times_f(h)) == [0] * (n - n // 2) + [2] * (n // 2)
    message = unpacked(trip.secret, 1)
    twice_rg = times_f([a - m for a, m in zip(e, message, strict=True)])
    assert all(value % 2 == 0 for value in twice_rg)
    assert sum(twice_rg) == 2 * d * (n // 2)
