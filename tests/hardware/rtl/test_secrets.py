# SPDX-License-Identifier: Apache-2.0
"""However an operation ends, nothing of it stays, and the next one is right.

The model's whole state, memories included, must be the same after two operations whose data differ.
"""

import pytest

from bench.accel.products import Product, Shape, sample
from bench.accel.testbench import (
    AR,
    IDLE,
    IRQ,
    LITE,
    STREAM_IN,
    STREAM_OUT,
    STREAMS,
    Ctrl,
    Register,
    Status,
    Testbench,
)
from tests.hardware.rtl.designs import MODES, PRODUCT_FORM, SIMPLE

SMALL = Shape(13, (2, 1, 2))


def launch(bench, product, mode):
    """Start an operation that goes on as the clock ticks."""
    bench.start(product, mode)
    if mode == STREAMS:
        bench.push(STREAM_IN, product.words())
    else:
        bench.post(Register.DATA, product.words())


def settled(bench):
    bench.wait(IDLE)
    return bench.state()


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("lift", [False, True])
def test_nothing_stays_after_an_operation(bench, random, mode, lift):
    n = bench.design.n_max
    for shape in (SIMPLE, PRODUCT_FORM, Shape(n, (n // 2,)), Shape(n, (2, 3, 4))):
        during, after = set(), set()
        for _ in range(3):
            product = sample(random, shape, lift)
            bench.start(product, mode)
            bench.send(product.words(), mode)
            during.add(bench.state())
            bench.receive((shape.n + 1) // 2, mode)
            after.add(settled(bench))
        assert (len(during), len(after)) == (3, 1)


def test_no_register_or_pin_shows_what_was_written(bench, random):
    seen = set()
    for _ in range(3):
        product = sample(random, PRODUCT_FORM)
        bench.start(product)
        view = []
        for word in product.words():
            bench.send([word])
            view += [bench.counters.rdata, bench.counters.tdata, *bench.try_read(0, 16)]
        seen.add(tuple(view))
        assert bench.receive(19) == product.expected()
        assert (bench.counters.rdata, bench.counters.tdata) == (0, 0)
    assert len(seen) == 1


def test_a_streamed_result_cannot_be_read_from_data(bench, random):
    launch(bench, sample(random, SIMPLE), STREAMS)
    bench.wait(IRQ)
    assert bench.read(Register.DATA) == 0
    assert bench.read(Register.STATUS) & Status.BAD_ORDER


@pytest.mark.parametrize("mode", [LITE, STREAMS])
def test_reset_in_every_cycle_of_an_operation(bench, random, mode):
    check = sample(random, SMALL, lift=True)
    bench.reset()
    clean = settled(bench)
    for cycle in range(160):
        launch(bench, sample(random, SMALL, lift=True), mode)
        if mode == LITE:
            bench.push(AR, [Register.STATUS] * (cycle % 50))
        bench.tick(cycle)
        bench.reset()
        assert settled(bench) == clean, cycle
        assert bench.multiply(check, mode) == check.expected(), cycle
    assert bench.read(Register.CYCLES) + 40 < 160, "the loop must reach the wipe"


def test_reset_while_a_result_is_read(bench, random):
    bench.reset()
    clean = settled(bench)
    for cycle in range(30):
        launch(bench, sample(random, SMALL), LITE)
        bench.wait(IRQ)
        bench.push(AR, [Register.DATA] * 7)
        bench.tick(cycle)
        bench.reset()
        assert settled(bench) == clean, cycle


@pytest.mark.parametrize("command", [Ctrl.ABORT, Ctrl.START], ids=["abort", "error"])
def test_abort_or_an_error_in_every_cycle_of_an_operation(bench, random, command):
    check = sample(random, SMALL, lift=True)
    for cycle in range(160):
        states = set()
        for _ in range(2):
            launch(bench, sample(random, SMALL, lift=True), STREAMS)
            bench.tick(cycle)
            bench.write(Register.CTRL, command)
            bench.wait(IDLE)
            status = bench.read(Register.STATUS)
            assert status == (0 if command == Ctrl.ABORT else Status.ERROR | Status.BAD_ORDER)
            bench.pop(STREAM_IN), bench.pop(STREAM_OUT)
            states.add(bench.state())
            bench.write(Register.STATUS, Status.ERROR)
            assert bench.multiply(check, STREAMS) == check.expected(), cycle
        assert len(states) == 1, cycle


def test_abort_withdraws_a_word_that_waits_on_the_stream(bench, random):
    product = sample(random, SIMPLE)
    bench.start(product, STREAMS)
    bench.send(product.words(), STREAMS)
    bench.stall(100)
    bench.tick(1000)
    assert bench.counters.tdata == product.expected()[0]
    bench.stall(90)
    bench.write(Register.CTRL, Ctrl.ABORT)
    bench.wait(IDLE)
    assert bench.counters.tdata == 0 and len(bench.pop(STREAM_OUT)) < 19
    assert bench.counters.withdrawn <= 1
    bench.counters.withdrawn = 0


@pytest.mark.parametrize("seed", range(2, 22))
def test_any_state_at_power_up(bench, random, seed):
    with Testbench(bench.design, seed) as fresh:
        assert fresh.read(Register.STATUS) == 0
        product = sample(random, Shape(bench.design.n_max, (2, 3, 4)))
        assert fresh.multiply(product) == product.expected()


def test_the_clock_may_stop_once_busy_falls(bench):
    bench.multiply(Product([5] * 9, [[1, 2]]))
    idle = settled(bench)
    for cycles in 1, 1, 1, 5000:
        bench.tick(cycles)
        assert bench.state() == idle
