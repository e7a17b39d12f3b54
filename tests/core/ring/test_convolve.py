# SPDX-License-Identifier: Apache-2.0
"""The multipliers that take a list at a time, where a lane is nearest to overflowing."""

import random
import struct

import pytest

from ntru.native import cbuild
from scripts.emulators import firmware
from scripts.emulators.machine import Machine
from scripts.emulators.native import Native
from tests.core.sves import plain
from tests.support import host
from tests.support.cores import EMULATED

ROOM = 32768  # more than any workspace's operand


@pytest.fixture(scope="module", params=["public-addresses", "secret-addresses", "small", *EMULATED])
def target(request):
    if request.param in host.BUILDS:
        build = host.BUILDS[request.param]
        return Native(build.options, ("-O2", *build.flags))
    core, options = EMULATED[request.param]
    return Machine(firmware.link(core, cbuild.sources(), ["ntru_ring_convolve"], options), core)


def halves(values):
    return struct.pack(f"<{len(values)}H", *values)


def check(target, before, a, positions):
    n = len(a)
    target.release()
    out = target.put(halves(before + [2047] * 32), aligned=True)
    operand = target.put(halves(a).ljust(ROOM, b"\xff"), aligned=True)
    terms = target.put(halves(positions), aligned=True)
    target.call("ntru_ring_convolve", out, operand, n, terms, len(positions) // 2)

    expected = [(x + y) % 2048 for x, y in zip(before, plain.convolve(a, positions), strict=True)]
    assert target.get(out, 2 * n) == halves(expected)
    assert target.get(operand, 2 * n) == halves(a)


@pytest.mark.parametrize("weight", [1, 6, 7, 15, 16, 31])
@pytest.mark.parametrize("before", [0, 2047])
def test_every_term_pulling_the_same_way(target, weight, before):
    n = 401
    step = [2047] * (n // 2) + [0] * (n - n // 2)
    positions = [*range(weight), *range(n // 2, n // 2 + weight)]
    check(target, [before] * n, step, positions)


@pytest.mark.parametrize("n", sorted({set_.n for set_ in plain.SETS.values()}))
def test_random_operands_and_the_outermost_positions(target, n):
    rng = random.Random(n)
    positions = [0, 1, n - 2, n - 1, *rng.sample(range(2, n - 2), 14)]
    rng.shuffle(positions)
    check(target, *(rng.choices(range(2048), k=n) for _ in range(2)), positions)
