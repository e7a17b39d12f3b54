# SPDX-License-Identifier: Apache-2.0
"""The Toeplitz multiplier's lanes, at the bounds that docs/internals/architecture.md proves.

A lane is linear in each coefficient of either factor, so its extremes are at the corners of their
ranges. The leaf is run at every such corner, and whole products on the keys with the largest sums.
"""

import itertools
import random
import struct
from pathlib import Path

import pytest

from ntru.native import cbuild
from scripts.emulators import firmware
from scripts.emulators.machine import Machine
from scripts.emulators.native import Native
from tests.core.sves import plain
from tests.support import host
from tests.support.cores import PUBLIC

SHIM = Path(__file__).with_name("multiply.c")
FUNCTIONS = ("multiply", "ntru_toeplitz_leaf", "ntru_toeplitz_rotate")
QUICK = ("portable", "m4-public")
BUILDS = ("portable", "portable-small", *PUBLIC)

LANE = 2**20 - 2047  # less the third lane of the word before
MOST = (LANE - 1) // (2047 + 1024)  # that the coefficients of one sign may add up to


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=[pytest.mark.full] * (name not in QUICK)) for name in BUILDS],
)
def target(request):
    if build := host.BUILDS.get(request.param):
        return Native(build.options, ("-O2", *build.flags), [SHIM])
    core, options = PUBLIC[request.param]
    return Machine(firmware.link(core, [SHIM, *cbuild.sources()], FUNCTIONS, options), core)


def put(target, kind, values):
    return target.put(struct.pack(f"<{len(values)}{kind}", *values), aligned=True)


def get(target, kind, address, count):
    layout = struct.Struct(f"<{count}{kind}")
    return list(layout.unpack(target.get(address, layout.size)))


def largest_sum(set_):
    first, second, third = (*set_.weights, 0, 0)[:3]
    return 2 * first * second + third if second else first


def leaf_is_right(target, matrix, vector):
    """Both are lists of pairs of coefficients."""
    target.release()
    size = len(vector)
    words = [[(low + (high << 21)) % 2**32 for low, high in pairs] for pairs in (matrix, vector)]
    out, scratch = put(target, "I", [0] * size), put(target, "I", [0] * 2 * size)
    operands = (put(target, "I", each) for each in words)
    last = target.call("ntru_toeplitz_leaf", out, *operands, size, scratch)

    expected = [0] * (2 * size + 1)
    for k, j, x, y in itertools.product(range(size), range(size), (0, 1), (0, 1)):
        expected[2 * k + x + y] += matrix[k + j][x] * vector[j][y]
    found = [*get(target, "H", out, 2 * size), last]
    return all((a - b) % 2048 == 0 for a, b in zip(found, expected, strict=True))


def corners(total, size=8):
    """Each sign's whole sum in one coefficient, beside the least or the most of each lane."""
    extremes = list(itertools.product((0, 2047), (0, 1023, 1024, 2047)))
    for plus, minus in itertools.product(((total, 0), (0, total)), repeat=2):
        vector = [plus, (-minus[0], -minus[1]), *[(0, 0)] * (size - 2)]
        for first, second in itertools.product(extremes, repeat=2):
            yield [first, second] * size, vector


@pytest.mark.parametrize("name", plain.SETS)
def test_every_set_is_within_the_bounds(name):
    set_ = plain.SETS[name]
    assert largest_sum(set_) <= MOST
    # Key generation's three products of small factors.
    assert max(7 * 7 * set_.n, 63 * (set_.dg + 1), 31 * 16 * set_.n) < LANE


def test_the_leaf_at_every_corner(target):
    assert all(leaf_is_right(target, *corner) for corner in corners(MOST))


def test_a_corner_past_the_bound_overflows(target):
    assert not all(leaf_is_right(target, *corner) for corner in corners(513))


@pytest.mark.parametrize("value", [-16, 15])
def test_the_leaf_with_key_generations_largest_factors(target, value):
    share = value * -(-max(set_.n for set_ in plain.SETS.values()) // 48)
    assert leaf_is_right(target, [(31, 31)] * 48, [(share, share)] * 24)


def test_every_rotation(target):
    doubled = random.Random(1).getrandbits(48 * 32)
    source = target.put(doubled.to_bytes(192, "little"), aligned=True)
    out, scratch = put(target, "I", [0] * 24), put(target, "I", [0] * 28)
    for before in range(768):
        target.call("ntru_toeplitz_rotate", out, source, before, scratch)
        assert int.from_bytes(target.get(out, 96), "little") == doubled >> before + 1 & 2**768 - 1


def check_product(target, set_, a, lists):
    target.release()
    out, packed = put(target, "H", [0] * 2 * set_.n), target.put(plain.pack(a, 11))
    shape = put(target, "H", [set_.n, *set_.weights, 0, 0])
    target.call("multiply", out, packed, shape, put(target, "H", [*itertools.chain(*lists)]))
    assert get(target, "H", out, 2 * set_.n) == plain.product(a, lists) + a


@pytest.mark.parametrize("name", plain.SETS)
def test_a_key_whose_terms_never_cancel(target, name):
    """+1 at even positions and -1 at odd ones, so that every term of a sum pulls the same way."""
    set_ = plain.SETS[name]
    lists = [[*range(0, 2 * d, 2), *range(1, 2 * d, 2)] for d in set_.weights]
    for pair in ((2047, 1024), (1023, 0)):
        check_product(target, set_, [pair[i % 2] for i in range(set_.n)], lists)


@pytest.mark.parametrize("name", plain.SETS)
def test_random_operands_and_the_outermost_positions(target, name):
    set_, rng = plain.SETS[name], random.Random(name)
    ends = [0, 1, set_.n - 2, set_.n - 1]
    lists = [[*ends, *rng.sample(range(2, set_.n - 2), 2 * d - 4)] for d in set_.weights]
    lists = [rng.sample(positions, len(positions)) for positions in lists]
    check_product(target, set_, rng.choices(range(2048), k=set_.n), lists)
