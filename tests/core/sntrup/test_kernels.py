# SPDX-License-Identifier: Apache-2.0
"""The kernels for DSP instructions and their C twins against Python, at their bounds."""

import random
import struct

import pytest

from bench.sntrup import plain
from tests.core.sntrup.raw import target

every_build = pytest.mark.parametrize(
    "build", ["host-toom", "m4", pytest.param("m4-c", marks=pytest.mark.full)]
)
every_q = pytest.mark.parametrize("q", [shape.q for shape in plain.SETS.values()])


def reduced(x, q):
    return plain.centre(-x * pow(2**32, -1, q), q)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=False))


def operands(generator, *shapes):
    """For each (length, bound): the largest sums of either sign, some a little less, and noise."""
    (n, a), (m, b) = shapes
    for sign in (1, -1):
        yield [a] * n, [sign * b] * m
        yield [a - generator.randrange(3) for _ in range(n)], [sign * b] * m
    yield [generator.randint(-a, a) for _ in range(n)], [generator.randint(-b, b) for _ in range(m)]


def put(core, values):
    return core.put(struct.pack(f"<{len(values)}h", *values), aligned=True)


def get(core, address, n):
    return list(struct.unpack(f"<{n}h", core.get(address, 2 * n)))


@every_q
@every_build
def test_the_filter(build, q):
    core = target(build)
    for data, taps in operands(random.Random(q), (2 * (12 + 24), q - 1), (96, q - 1)):
        core.release()
        at = put(core, data)
        core.call("ntru_sntrup_filter", at, at, 12, put(core, taps), pow(q, -1, 2**32), q)
        sums = [dot(data[i + i % 2 :], taps[48 * (i % 2) :][:48]) for i in range(24)]
        assert get(core, at, len(data)) == [reduced(x, q) for x in sums] + data[24:]


def transformed(core, q, panel, matrix):
    core.release()
    at = put(core, panel)
    core.call("ntru_sntrup_transform", at, put(core, matrix), pow(q, -1, 2**32), q)
    return get(core, at, len(panel))


@every_q
@every_build
def test_the_transform(build, q):
    for panel, matrix in operands(random.Random(q), (16 * 96, q - 1), (16 * 8, q // 2)):
        expected = [
            reduced(dot(panel[i % 96 :: 96], matrix[i // 96 * 8 :][:8]), q) if i % 96 < 48 else old
            for i, old in enumerate(panel)
        ]
        assert transformed(target(build), q, panel, matrix) == expected


@every_q
@every_build
def test_every_residue_is_centred_beside_the_largest_sums(build, q):
    for sign in (1, -1):
        for start in range(0, q, 48 * 16):
            last = [plain.centre(start + 16 * column, q) for column in range(96)]
            panel = ([q - 1] * 96 * 6 + [1] * 96 + last) * 2
            matrix = [x for row in range(16) for x in (*[sign * (q // 2)] * 6, row, 1)]
            found = transformed(target(build), q, panel, matrix)
            base = sign * 6 * (q - 1) * (q // 2)
            for row in range(16):
                assert found[96 * row :][:48] == [reduced(base + row + x, q) for x in last[:48]]


@every_build
def test_lanes_fill_a_byte_and_do_not_carry(build):
    core, generator = target(build), random.Random(1)
    noise = [
        bytes(generator.choices(range(top), k=n)) for top, n in ((191, 208), (3, 192), (3, 16))
    ]
    for before, leaf, strip in (noise, (bytes([255 - 64] * 208), b"\2" * 192, b"\2" * 16)):
        core.release()
        at, *factors = (core.put(data, aligned=True) for data in (before, leaf, strip))
        core.call("ntru_sntrup_lanes_add", at, *factors)
        total, a, b = (int.from_bytes(data, "little") for data in (before, leaf, strip))
        assert core.get(at, 208) == (total + a * b).to_bytes(208, "little")
