# SPDX-License-Identifier: Apache-2.0
"""A multiplier that skips pairs of zeros tells its key apart by its time. Ours does not."""

import ctypes
from math import comb, log2
from pathlib import Path
from random import Random

import pytest

from bench.accel import verilate
from bench.accel.products import SETS, Product, Shape, convolve, sample
from bench.accel.testbench import IDLE, STREAMS, Register, Testbench
from scripts.emulators.rtl_design import Design
from tests.hardware.rtl.designs import LANES, RING

HERE = Path(__file__).parent
EES541EP1 = SETS["ees541ep1"]


def extreme_positions(n, terms):
    """The most and the fewest pairs of zeros, at both ends; all in one lane; in either order."""
    for stride in 1, 2, 3, 8:
        if stride * terms <= n:
            for start in 0, 1, n - stride * terms // 2:
                positions = [(start + stride * i) % n for i in range(terms)]
                yield positions
                yield [n - 1 - position for position in positions]
                yield positions[::2] + positions[1::2]


def keys(shape, count):
    """The extreme keys, then random ones; with operands that are extreme in turn."""
    random = Random(1)
    parts = [extreme_positions(shape.n, 2 * weight) for weight in shape.weights if weight]
    extremes = enumerate(zip(*parts, strict=False))
    products = [Product([(0, 2047, 1)[i % 3]] * shape.n, key) for i, key in extremes]
    return products + [sample(random, shape) for _ in range(count - len(products))]


def zero_pairs(n, positions):
    """Counted greedily, without overlap."""
    taken = set(positions)
    return "".join("x" if i in taken else "0" for i in range(n)).count("00")


def placements(n, terms, pairs):
    """How many sets of positions have that many pairs.

    The terms make terms + 1 runs of zeros. Some have an odd zero, and the pairs go anywhere.
    """
    odd = n - terms - 2 * pairs
    return comb(terms + 1, odd) * comb(pairs + terms, terms) if odd >= 0 else 0


def bits(values, width):
    number = sum(value << width * i for i, value in enumerate(values))
    return number.to_bytes(4 * -(-width * len(values) // 32), "little")


def test_skipping_zeros_gives_away_the_count_of_pairs_and_narrows_the_key_space():
    n, weight = EES541EP1.n, EES541EP1.weights[0]
    files = [HERE / "zero_skipping.v"], {"N": n}, HERE / "zero_skipping.cpp"
    leaky = verilate.library("zero-skipping", "zero_skipping", *files)
    everything = comb(n, 2 * weight)
    assert sum(placements(n, 2 * weight, pairs) for pairs in range(n)) == everything

    leaks = {}
    for index, product in enumerate(keys(EES541EP1, 200)):
        (positions,) = product.parts
        trits = dict.fromkeys(positions[:weight], 1) | dict.fromkeys(positions[weight:], 3)
        a, b = bits(product.a, 11), bits([trits.get(i, 0) for i in range(n)], 2)
        c = ctypes.create_string_buffer(len(a))
        pairs = n - leaky.multiply(a, b, c)
        assert pairs == zero_pairs(n, positions)
        if index % 20 == 0:
            assert c.raw == bits(convolve(product.a, positions), 11)
        leaks[pairs] = log2(everything) - log2(placements(n, 2 * weight, pairs))

    # The keys reach both ends of what is possible. The commonest count still gives away bits.
    assert (min(leaks), max(leaks)) == ((n - 4 * weight - 1) // 2, (n - 2 * weight) // 2)
    assert min(leaks.values()) > 2.5 and max(leaks.values()) > 90


@pytest.mark.parametrize(
    ("design", "shape"),
    [
        (LANES, EES541EP1),
        (LANES, Shape(41, (3, 2, 4))),
        (RING, Shape(41, (5,))),
        (RING, Shape(41, (3, 2, 4))),
        pytest.param(LANES, SETS["ees443ep1"], marks=pytest.mark.full),
        pytest.param(Design(541, 541), EES541EP1, marks=pytest.mark.full),
    ],
    ids=lambda value: str(value).replace(" ", ""),
)
@pytest.mark.timeout(1200)
def test_ours_takes_one_time_for_a_thousand_keys(design, shape):
    """Not only the count: each handshake, irq and busy are the same in every cycle, to the wipe."""
    observed = set()
    with Testbench(design) as bench:
        bench.multiply(sample(Random(0), shape))
        bench.wait(IDLE)
        for index, product in enumerate(keys(shape, 1000)):
            bench.counters.cycles = bench.counters.signature = 0
            result = bench.multiply(product, STREAMS)
            bench.wait(IDLE)
            counters = bench.counters
            observed.add((counters.cycles, counters.signature, bench.read(Register.CYCLES)))
            if index % 20 == 0:
                assert result == product.expected()
    assert len(observed) == 1
