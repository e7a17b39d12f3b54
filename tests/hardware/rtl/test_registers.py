# SPDX-License-Identifier: Apache-2.0
"""The register map, and what illegal values and illegal orders do."""

from random import Random

import pytest

from bench.accel import verilate
from bench.accel.products import Product, sample
from bench.accel.testbench import (
    IDLE,
    IRQ,
    LITE,
    OKAY,
    SLVERR,
    STREAMS,
    Ctrl,
    Register,
    Status,
    Unit,
)
from scripts.emulators.rtl_design import TOP, ToolFailed, sources, tool
from tests.hardware.rtl.designs import PRODUCT_FORM, SIMPLE

SETTINGS = (Register.N, Register.WEIGHT1, Register.WEIGHT2, Register.WEIGHT3)
WRITABLE = (Register.CTRL, Register.STATUS, Register.IRQ_ENABLE, *SETTINGS)


def fails_and_recovers(bench, cause):
    bench.write(Register.IRQ_ENABLE, Status.ERROR)
    bench.wait(IDLE)
    assert bench.read(Register.STATUS) == Status.ERROR | cause
    assert bench.counters.irq
    bench.write(Register.STATUS, Status.ERROR)
    assert bench.read(Register.STATUS) == 0
    assert not bench.counters.irq
    product = sample(Random(2), PRODUCT_FORM)
    assert bench.multiply(product) == product.expected()


def test_values_after_reset(bench):
    m, n_max = bench.design.m, bench.design.n_max
    kind = 0x16 if bench.design.plus else 0x10
    assert bench.read_words(0, 6) == [0x4E545255, kind << 24 | m << 12 | n_max, 0, 0, 0, 0]
    assert bench.read_words(Register.N, 4) == [0] * 4
    assert not bench.counters.irq


def test_settings_outlast_an_operation(bench, random):
    first, second = sample(random, PRODUCT_FORM), sample(random, PRODUCT_FORM)
    bench.multiply(first)
    assert bench.read_words(Register.N, 4) == [37, 3, 2, 4]
    bench.wait(IDLE)
    bench.write(Register.CTRL, Ctrl.START)
    assert bench.read(Register.STATUS) == Status.BUSY
    bench.send(second.words())
    assert bench.receive(19) == second.expected()


def test_the_interrupt_is_a_level_that_can_be_masked_and_acknowledged(bench, random):
    product = sample(random, SIMPLE)
    bench.start(product)
    bench.write(Register.IRQ_ENABLE, Status.ERROR)
    bench.send(product.words())
    bench.tick(1000)
    assert bench.read(Register.STATUS) == Status.BUSY | Status.DONE
    assert not bench.counters.irq
    bench.write(Register.IRQ_ENABLE, 0xFFFFFFFF)
    assert bench.read(Register.IRQ_ENABLE) == Status.DONE | Status.ERROR
    bench.write(Register.STATUS, 0xFFFFFFFF ^ Status.DONE.value)
    bench.tick(100)
    assert bench.counters.irq
    bench.write(Register.STATUS, Status.DONE)
    assert bench.read(Register.STATUS) == Status.BUSY
    assert bench.read_words(Register.DATA, 19) == product.expected()
    assert not bench.counters.irq


def test_every_other_address_and_any_partial_word_is_refused_and_harmless(bench, random):
    product = sample(random, SIMPLE)
    bench.start(product)
    for address in range(0, Register.DATA, 4):
        if bench.design.plus and address & ~4 in set(Unit):
            continue
        if address not in WRITABLE:
            assert bench.try_write(address, 0xFFFFFFFF) == {SLVERR}
        if address not in set(Register):
            assert bench.try_read(address) == [(SLVERR, 0)]
    for address in (*WRITABLE, Register.DATA):
        for strobes in range(15):
            assert bench.try_write(address, 0xFFFFFFFF, strobes=strobes) == {SLVERR}
    bench.write(Register.DATA + 0xFF0, *product.words())
    assert bench.receive(19) == product.expected()


@pytest.mark.parametrize(
    "settings",
    [(0, 1, 0, 0), (7, 1, 0, 0), (37, 0, 0, 0), (37, 0, 1, 1), (37, 1, 1, 0), (37, 1, 0, 1)],
)
def test_illegal_settings(bench, settings):
    bench.write(Register.N, *settings)
    bench.write(Register.CTRL, Ctrl.START)
    assert bench.read(Register.STATUS) & Status.ERROR
    fails_and_recovers(bench, Status.BAD_VALUE)


def test_n_past_the_maximum(bench):
    bench.write(Register.N, bench.design.n_max + 1, 1)
    bench.write(Register.CTRL, Ctrl.START)
    fails_and_recovers(bench, Status.BAD_VALUE)


@pytest.mark.parametrize("register", SETTINGS)
def test_a_large_setting_is_not_cut_down_to_a_legal_one(bench, register):
    for bit in range(bench.design.n_max.bit_length(), 32):
        bench.wait(IDLE)
        bench.write(register, 9)
        bench.write(register, 1 << bit | 8)
        assert bench.read(register) == 9
        fails_and_recovers(bench, Status.BAD_VALUE)


def test_reserved_bits_of_ctrl(bench):
    bench.write(Register.N, 37, 1)
    for bit in range(5, 32):
        bench.write(Register.CTRL, 1 << bit | Ctrl.START.value)
        fails_and_recovers(bench, Status.BAD_VALUE)
        bench.wait(IDLE)


@pytest.mark.parametrize("weights", [(19,), (41,), (6, 6, 7)])
def test_more_terms_than_coefficients(bench, weights):
    product = Product([1] * 37, [[0] * 2 * weight for weight in weights])
    bench.start(product)
    bench.send(product.words())
    fails_and_recovers(bench, Status.BAD_VALUE)


@pytest.mark.parametrize("mode", [LITE, STREAMS])
@pytest.mark.parametrize("position", [37, 64, 1024, 2048, 0x8000, 0xFFFF])
def test_a_position_past_n_in_any_place(bench, random, mode, position):
    for place in range(9):
        for shift in 0, 16:
            product = sample(random, PRODUCT_FORM)
            words = product.words()[: place + 1]
            words[place] = words[place] & ~(0xFFFF << shift) | position << shift
            bench.start(product, mode)
            bench.send(words, mode)
            fails_and_recovers(bench, Status.BAD_POSITION)


def reach(bench, phase, mode=LITE):
    if phase == "idle":
        return
    product = sample(Random(3), SIMPLE)
    bench.start(product, mode)
    bench.send(product.words()[: 8 if phase == "loading" else None], mode)
    if phase == "done":
        bench.wait(IRQ)
    if phase == "wiping":
        bench.receive(19, mode)


@pytest.mark.parametrize("phase", ["loading", "computing", "done", "wiping"])
def test_start_while_busy(bench, phase):
    reach(bench, phase)
    bench.write(Register.CTRL, Ctrl.START)
    fails_and_recovers(bench, Status.BAD_ORDER)


@pytest.mark.parametrize("phase", ["loading", "computing", "done"])
@pytest.mark.parametrize("register", SETTINGS)
def test_a_setting_written_in_mid_operation(bench, phase, register):
    reach(bench, phase)
    bench.write(register, 9)
    assert bench.read(register) != 9
    fails_and_recovers(bench, Status.BAD_ORDER)


@pytest.mark.parametrize(
    ("phase", "mode"),
    [("idle", LITE), ("loading", STREAMS), ("computing", LITE), ("done", LITE), ("wiping", LITE)],
)
def test_data_written_at_the_wrong_time(bench, phase, mode):
    reach(bench, phase, mode)
    bench.write(Register.DATA, 0)
    fails_and_recovers(bench, Status.BAD_ORDER)


@pytest.mark.parametrize("phase", ["idle", "loading", "computing", "wiping"])
def test_data_read_at_the_wrong_time(bench, phase):
    reach(bench, phase)
    assert bench.try_read(Register.DATA, 30) == [(OKAY, 0)] * 30
    fails_and_recovers(bench, Status.BAD_ORDER)


def test_nothing_starts_until_an_error_is_acknowledged(bench):
    bench.write(Register.CTRL, Ctrl.START)
    bench.tick(1000)
    bench.write(Register.N, 37, 1)
    bench.write(Register.CTRL, Ctrl.START)
    assert bench.read(Register.STATUS) == Status.ERROR | Status.BAD_VALUE
    bench.write(Register.CTRL, 0xFFFFFFFF)  # ABORT overrides every other bit.
    bench.wait(IDLE)
    assert bench.read(Register.STATUS) == 0


@pytest.mark.parametrize(("m", "n_max"), [(0, 41), (42, 41), (4, 7), (8, 2048)])
def test_illegal_parameters_stop_the_build(m, n_max):
    verilate.version()
    settings = ["--top-module", TOP, f"-GM={m}", f"-GN_MAX={n_max}"]
    with pytest.raises(ToolFailed, match="needs_M_from_1_to_N_MAX_and_N_MAX_from_8_to_2047"):
        tool(["verilator", "--lint-only", "-Wno-fatal", *settings, *sources()])
