# SPDX-License-Identifier: Apache-2.0
"""Commands that the engine refuses, and private keys that it does not take."""

import pytest

from bench.accel import operations
from bench.accel.operations import HEADER_SIZE, SETS, TAG_TRITS, Operation, refusal
from bench.accel.testbench import IDLE, SLVERR, Ctrl, Register, Status, Testbench
from tests.hardware.engine.answers import RING, Answers
from tests.hardware.rtl import designs

ORDINARY, PRODUCT_FORM = SETS["ees401ep1"], SETS["ees443ep1"]


def command(operation, set_id, length=0):
    return int(Ctrl.START) | operation << 5 | set_id << 8 | length << 16


def should_refuse(bench, word):
    bench.wait(IDLE)
    bench.write(Register.CTRL, word)
    bench.tick(20)
    bench.wait(IDLE)
    assert bench.read(Register.STATUS) == Status.ERROR | Status.BAD_VALUE
    bench.write(Register.STATUS, Status.ERROR)


def test_the_id_shows_the_engine(bench):
    assert bench.read(Register.ID) >> 24 == 0x11


def test_a_build_without_the_engine_has_none_of_it():
    with Testbench(designs.LANES) as bench:
        assert bench.read(Register.ID) >> 24 == 0x10
        assert bench.try_read(Register.RESULT, 2) == [(SLVERR, 0)] * 2
        assert bench.try_write(Register.KEY, 0) == {SLVERR}
        should_refuse(bench, command(Operation.ENCRYPT, ORDINARY.id))


@pytest.mark.parametrize(
    "word",
    [
        command(5, ORDINARY.id),
        command(7, ORDINARY.id),
        command(Operation.ENCRYPT, 0),
        command(Operation.ENCRYPT, 0xFF),
        command(Operation.ENCRYPT, ORDINARY.id, ORDINARY.message_size + 1),
        command(Operation.ENCRYPT, ORDINARY.id) | int(Ctrl.LIFT),
        command(Operation.ENCRYPT, ORDINARY.id) | 1 << 24,
        command(Operation.DECRYPT, ORDINARY.id, 1),
        command(Operation.DECRYPT, PRODUCT_FORM.id),
    ],
    ids=hex,
)
def test_an_illegal_command_is_refused_and_the_key_stays(bench, word):
    answers = Answers("ees401ep1")
    operations.run(bench, answers.load[0])
    should_refuse(bench, word)
    job, expected = answers.decryptions[0]
    assert operations.run(bench, job) == expected


def test_decryption_needs_a_key_and_product_form_needs_indices(bench):
    should_refuse(bench, command(Operation.DECRYPT, ORDINARY.id))
    should_refuse(bench, command(Operation.LOAD_TRITS, PRODUCT_FORM.id))


@pytest.mark.full
def test_a_set_past_n_max_is_refused():
    with Testbench(RING) as bench:
        should_refuse(bench, command(Operation.ENCRYPT, SETS["ees541ep1"].id))


def test_data_cannot_be_read_before_the_verdict(bench):
    answers = Answers("ees401ep1")
    operations.run(bench, answers.load[0])
    job = answers.decryptions[0][0]
    operations.start(bench, job)
    bench.send(job.words)
    bench.tick(2000)
    assert (bench.read(Register.RESULT), bench.read(Register.DATA)) == (0, 0)
    assert bench.read(Register.STATUS) & Status.BAD_ORDER


def with_indices(change):
    """A key in product form, whose 44 positions of 9 bits are followed by 4 fill bits."""
    blob = Answers("ees443ep1").private
    at = HEADER_SIZE + PRODUCT_FORM.ring_size
    bits = f"{int.from_bytes(blob[at:]):0400b}"
    return PRODUCT_FORM, blob[:at] + int(change(bits), 2).to_bytes(50)


def with_trits(change):
    blob = Answers("ees401ep1").private
    at = HEADER_SIZE + ORDINARY.ring_size
    assert len(blob) - at == 81
    return ORDINARY, bytes([TAG_TRITS]) + blob[1:at] + change(blob[at:])


def with_a_fill_bit_of_h():
    blob = bytearray(Answers("ees401ep1").private)
    blob[HEADER_SIZE + ORDINARY.ring_size - 1] |= 1
    return ORDINARY, bytes(blob)


def first_trit_changed(f):
    return bytes([f[0] - f[0] % 3 + (f[0] + 1) % 3]) + f[1:]


BAD_KEYS = {
    "a position of N": lambda: with_indices(lambda bits: f"{443:09b}{bits[9:]}"),
    "a position twice": lambda: with_indices(lambda bits: bits[:9] * 2 + bits[18:]),
    "a fill bit of F": lambda: with_indices(lambda bits: bits[:-1] + "1"),
    "a fill bit of h": with_a_fill_bit_of_h,
    "a byte of 243": lambda: with_trits(lambda f: bytes([243]) + f[1:]),
    "a trit past N": lambda: with_trits(lambda f: f[:-1] + bytes([f[-1] + 3])),
    "a wrong weight": lambda: with_trits(first_trit_changed),
}


@pytest.mark.parametrize("kind", BAD_KEYS)
def test_a_bad_key_is_not_held_and_ends_the_one_before(bench, kind):
    for good in (with_indices(str), with_trits(bytes)):
        assert operations.run(bench, operations.loading(*good))[0] == operations.OK
        assert bench.read(Register.KEY) == good[0].id
    set_, blob = BAD_KEYS[kind]()
    job = operations.loading(set_, blob)
    assert operations.run(bench, job) == refusal(job)
    assert bench.read(Register.KEY) == 0
    should_refuse(bench, command(Operation.DECRYPT, set_.id))
