# SPDX-License-Identifier: Apache-2.0
"""The right product, in the documented number of cycles, however the buses behave."""

import pytest

from bench.accel.products import SETS, Product, Shape, convolve, sample
from bench.accel.testbench import (
    AR,
    IDLE,
    IRQ,
    STREAM_IN,
    STREAM_OUT,
    STREAMS,
    Ctrl,
    R,
    Register,
    Status,
    Testbench,
)
from scripts.emulators.rtl_design import Design
from tests.hardware.rtl.designs import LANES, MODES, PRODUCT_FORM, RING, SIMPLE


def documented_cycles(design, shape):
    n, m = shape.n, design.m
    weights = [weight for weight in shape.weights if weight]
    if m == design.n_max:
        return n + 11 if len(weights) == 1 else 5 * n + 27
    blocks = (n - 1) // m
    passes = sum(2 * w + 1 + blocks * max(2 * w + 1, m) + n - blocks * m for w in weights)
    return passes + (m + 10 if len(weights) == 1 else n + 2 * m + 21)


def check(bench, random, shape):
    product = sample(random, shape, lift=random.random() < 0.5)
    assert bench.multiply(product, random.choice(MODES)) == product.expected(), shape
    assert bench.read(Register.CYCLES) == documented_cycles(bench.design, shape), shape


def test_the_reference_on_a_product_worked_by_hand():
    # (1 + 2x + 3x^2)(x - x^2) = x + x^2 + x^3 - 3x^4, and x^4 = 1.
    assert convolve([1, 2, 3, 0], [1, 2]) == [2045, 1, 1, 1]
    assert len(SETS) == 16


@pytest.mark.parametrize(
    "design",
    [
        LANES,
        RING,
        *(
            pytest.param(Design(m, n_max), marks=pytest.mark.full)
            for m, n_max in ((1, 32), (3, 31), (40, 41), (8, 8))
        ),
    ],
    ids=str,
)
def test_every_small_n_with_the_least_and_the_most_terms(design, random):
    with Testbench(design) as bench:
        for n in [*range(8, min(design.n_max, 48)), design.n_max]:
            for weights in ((1,), (n // 2,), (1, 1, 1), (1, n // 2 - 2, 1), (n // 6,) * 3):
                check(bench, random, Shape(n, weights))


@pytest.mark.parametrize(
    "design",
    [
        LANES,
        pytest.param(Design(32, 1499), marks=pytest.mark.full),
        pytest.param(Design(541, 541), marks=pytest.mark.full),
    ],
    ids=str,
)
@pytest.mark.timeout(1200)
def test_one_build_serves_every_set_up_to_its_n_max(design, random):
    with Testbench(design) as bench:
        for shape in SETS.values():
            if shape.n <= design.n_max:
                check(bench, random, shape)


@pytest.mark.parametrize("value", [0, 1, 1024, 2047])
@pytest.mark.parametrize("lift", [False, True])
def test_extreme_coefficients_and_positions(bench, value, lift):
    n = bench.design.n_max
    for parts in ([[0, n - 1]], [[n - 1, 0]], [[n - 1, 0]] * 3):
        product = Product([value] * (n - 1) + [2047 - value], parts, lift)
        assert bench.multiply(product) == product.expected()


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("percent", [10, 50, 95])
def test_back_pressure_on_every_channel(bench, random, mode, percent):
    bench.stall(percent)
    for shape in (SIMPLE, PRODUCT_FORM, Shape(40, (7,))) * 4:
        product = sample(random, shape)
        assert bench.multiply(product, mode) == product.expected()
        assert bench.read(Register.CYCLES) == documented_cycles(bench.design, shape)
        bench.wait(IDLE)
        assert bench.read(Register.STATUS) == Status.DONE


def test_a_result_waits_for_as_long_as_its_reader_does(bench, random):
    product = sample(random, PRODUCT_FORM)
    bench.start(product, STREAMS)
    bench.send(product.words(), STREAMS)
    bench.stall(100)
    bench.tick(20_000)
    assert bench.counters.busy and bench.pop(STREAM_OUT) == []
    bench.stall(0)
    assert bench.receive(19, STREAMS) == product.expected()


@pytest.mark.parametrize("mode", MODES)
def test_spare_bits_of_the_operand_are_ignored(bench, random, mode):
    product = sample(random, SIMPLE, lift=True)
    words = product.words()
    words[6:] = [word | 0xF800F800 for word in words[6:]]
    words[-1] |= 0xFFFF0000
    bench.start(product, mode)
    bench.send(words, mode)
    assert bench.receive(19, mode) == product.expected()


def test_the_stream_takes_its_own_words_only_and_in_any_packets(bench, random):
    first, second = sample(random, SIMPLE), sample(random, PRODUCT_FORM)
    words = first.words() + second.words()
    bench.push(STREAM_IN, [random.getrandbits(1) << 32 | word for word in words])
    for product in first, second:
        bench.tick(100)
        bench.start(product, STREAMS)
        assert bench.receive(19, STREAMS) == product.expected()


def test_status_can_be_polled_while_data_is_written(bench, random):
    product = sample(random, SIMPLE)
    bench.start(product)
    bench.push(AR, [Register.STATUS] * 10)
    bench.send(product.words())
    assert bench.pop(R) == [Status.BUSY] * 10
    assert bench.receive(19) == product.expected()


@pytest.mark.parametrize(("mode", "per_word"), [(Ctrl(0), 3), (STREAMS, 2)])
def test_the_rate_of_transfers(bench, random, mode, per_word):
    product = sample(random, SIMPLE)
    bench.start(product, mode)
    began = bench.counters.cycles
    bench.send(product.words(), mode)
    sent = bench.counters.cycles
    bench.wait(IRQ)
    ready = bench.counters.cycles
    bench.receive(19, mode)
    assert sent - began == per_word * len(product.words())
    assert abs(ready - sent - bench.read(Register.CYCLES)) <= 2
    assert bench.counters.cycles - ready <= per_word * 19 + 3
