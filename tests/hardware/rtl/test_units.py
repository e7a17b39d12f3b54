# SPDX-License-Identifier: Apache-2.0
"""The units of ntru_accel_plus: their answers, their time, and that nothing of a turn stays."""

import hashlib
import struct
from typing import NamedTuple

import pytest

from bench.accel.products import sample
from bench.accel.testbench import (
    AR,
    AW,
    IDLE,
    IRQ,
    OKAY,
    SLVERR,
    B,
    R,
    Register,
    Testbench,
    Unit,
    W,
)
from tests.hardware.rtl.designs import PLUS, PRODUCT_FORM

DONE = int.from_bytes(b"DONE")
ONES = 0xFFFFFFFF
SHA256_FIRST = struct.unpack(
    ">8I", bytes.fromhex("6a09e667bb67ae853c6ef372a54ff53a510e527f9b05688c1f83d9ab5be0cd19")
)

each_unit = pytest.mark.parametrize("unit", Unit, ids=lambda unit: unit.name)


class Turn(NamedTuple):
    unit: Unit
    command: int
    words: list[int]
    expected: list[int]


def blocks(message):
    padded = message + b"\x80" + bytes(-(len(message) + 9) % 64) + (8 * len(message)).to_bytes(8)
    return list(struct.iter_unpack(">16I", padded))


def hashing(message):
    (block,) = blocks(message)
    digest = struct.unpack(">8I", hashlib.sha256(message).digest())
    return Turn(Unit.HASH, 1, [*SHA256_FIRST, *block], list(digest))


def multiplying(size, a, b):
    product = 0
    for place in range(32 * size):
        product ^= (a >> place & 1) * b << place
    words = [factor >> 32 * i & ONES for i in range(size) for factor in (a, b)]
    return Turn(Unit.BINARY, size, words, [product >> 32 * i & ONES for i in range(2 * size)])


def any_turn(unit, random, size=3):
    if unit == Unit.HASH:
        return hashing(random.randbytes(55))
    return multiplying(size, random.getrandbits(32 * size), random.getrandbits(32 * size))


def secret_turn(unit, random, size=3):
    """Every word is random, a hash's first state too, so its answer is not known."""
    turn = any_turn(unit, random, size)
    return turn._replace(words=[random.getrandbits(32) for _ in turn.words])


def post(bench, unit, words):
    bench.push(AW, [unit.data] * len(words))
    bench.push(W, [0xF << 32 | word for word in words])


def send(bench, unit, words):
    post(bench, unit, words)
    bench.wait(B, len(words))
    assert bench.pop(B) == [OKAY] * len(words)


def receive(bench, unit, count):
    """A response other than OKAY shows above bit 31."""
    bench.push(AR, [unit.data] * count)
    bench.wait(R, count)
    return bench.pop(R)


def begin(bench, turn):
    bench.write(turn.unit, turn.command)
    send(bench, turn.unit, turn.words)


def run(bench, turn):
    begin(bench, turn)
    return receive(bench, turn.unit, len(turn.expected)), bench.read(turn.unit)


def works(bench, turn):
    return run(bench, turn) == (turn.expected, DONE)


def settled(bench):
    bench.wait(IDLE)
    return bench.state()


@pytest.fixture
def bench():
    with Testbench(PLUS) as bench:
        yield bench


def test_the_id_alone_shows_the_units(bench):
    assert bench.read_words(0, 3) == [0x4E545255, 0x16 << 24 | 8 << 12 | 41, 0]
    assert bench.read(Register.DATA + Register.ID) == 0


@pytest.mark.parametrize("stalls", [0, 70])
def test_hashes_of_several_blocks(bench, random, stalls):
    bench.stall(stalls)
    for message in (b"", b"abc", b"\xff" * 119, bytes(120), random.randbytes(1027)):
        state = SHA256_FIRST
        for block in blocks(message):
            state, verdict = run(bench, Turn(Unit.HASH, 1, [*state, *block], [0] * 8))
            assert verdict == DONE
        assert struct.pack(">8I", *state) == hashlib.sha256(message).digest()


@pytest.mark.parametrize("stalls", [0, 70])
def test_products_of_every_size(bench, random, stalls):
    bench.stall(stalls)
    for size in random.sample(range(1, 65), 64):
        assert works(bench, any_turn(Unit.BINARY, random, size)), size
    for size in 1, 24, 64:
        full, top = (1 << 32 * size) - 1, 1 << 32 * size - 1
        for a, b in (full, full), (top, top), (1, full), (full, 0):
            assert works(bench, multiplying(size, a, b))


@each_unit
def test_time_does_not_depend_on_the_words(random, unit):
    turn, seen = any_turn(unit, random, 24), set()
    size = len(turn.words)
    for words in ([0] * size, [ONES] * size, turn.words, secret_turn(unit, random, 24).words):
        with Testbench(PLUS) as bench:
            assert run(bench, turn._replace(words=words))[1] == DONE
            seen.add((bench.counters.cycles, bench.counters.signature))
    assert len(seen) == 1


@each_unit
def test_no_access_waits_for_more_than_70_cycles(bench, random, unit):
    turn = any_turn(unit, random, 64)
    accesses = [
        (bench.write, unit, turn.command),
        *((bench.write, unit.data, word) for word in turn.words),
        *[(bench.read, unit.data)] * len(turn.expected),
        (bench.read, unit),
    ]
    for access, *arguments in accesses:
        start = bench.counters.cycles
        answer = access(*arguments)
        assert bench.counters.cycles - start <= 70
    assert answer == DONE


@each_unit
def test_nothing_stays_once_the_verdict_is_read(bench, random, unit):
    during, after = set(), set()
    for _ in range(3):
        turn = secret_turn(unit, random, 64)
        begin(bench, turn)
        during.add(bench.state())
        assert bench.counters.busy
        receive(bench, unit, len(turn.expected))
        assert bench.counters.rdata == 0
        assert bench.read(unit) == DONE
        assert not bench.counters.busy
        after.add(bench.state())
    bench.tick(5000)
    assert (len(during), after) == (3, {bench.state()})


@each_unit
def test_no_register_shows_what_was_written(bench, random, unit):
    turn = any_turn(unit, random)
    before = bench.try_read(0, 17)
    bench.write(unit, turn.command)
    for word in turn.words:
        send(bench, unit, [word])
        assert (bench.try_read(0, 17), bench.read(Unit.BINARY)) == (before, 0)
    assert receive(bench, unit, len(turn.expected)) == turn.expected


@each_unit
@pytest.mark.parametrize("phase", ["input", "output"])
@pytest.mark.parametrize("ending", ["reset", "abort"])
def test_an_end_in_every_cycle_of_a_turn(bench, random, unit, phase, ending):
    check = any_turn(unit, random)
    for cycle in range(100):
        states = set()
        for _ in range(2):
            turn = secret_turn(unit, random)
            bench.write(unit, turn.command)
            if phase == "input":
                post(bench, unit, turn.words)
            else:
                send(bench, unit, turn.words)
                bench.push(AR, [unit.data] * len(turn.expected))
            bench.tick(cycle)
            if ending == "reset":
                bench.reset()
            else:
                bench.post(unit, [0])
                bench.tick(600)
                bench.pop(B), bench.pop(R)
            states.add(settled(bench))
            assert bench.read(unit) == 0, cycle
            assert works(bench, check), cycle
        assert len(states) == 1, cycle


@each_unit
def test_a_word_too_few_gives_only_zeros_and_no_verdict(bench, random, unit):
    turn = any_turn(unit, random)
    for count in range(len(turn.words)):
        assert works(bench, turn)
        bench.write(unit, turn.command)
        send(bench, unit, turn.words[:count])
        assert receive(bench, unit, 1) == [0]
        send(bench, unit, turn.words[count:])
        assert receive(bench, unit, len(turn.expected)) == [0] * len(turn.expected)
        assert bench.read(unit) == 0


@each_unit
def test_a_word_too_many_ends_the_turn(bench, random, unit):
    turn = any_turn(unit, random)
    nothing = [0] * len(turn.expected), 0
    assert run(bench, turn._replace(words=[*turn.words, 1])) == nothing
    assert works(bench, turn)
    assert (receive(bench, unit, 1), bench.read(unit)) == ([0], 0)


@each_unit
def test_a_lost_command_does_not_inherit_the_last_verdict(bench, random, unit):
    turn = any_turn(unit, random)
    assert works(bench, turn)
    send(bench, unit, turn.words)
    assert bench.read(unit) == 0


@each_unit
def test_a_command_replaces_a_turn_that_was_left(bench, random, unit):
    begin(bench, any_turn(unit, random, 64))
    receive(bench, unit, 2)
    assert works(bench, any_turn(unit, random))


@each_unit
def test_any_other_command_begins_nothing(bench, random, unit):
    turn = any_turn(unit, random, 1)
    for command in (0, 2 if unit == Unit.HASH else 65, *(1 << bit | 1 for bit in range(7, 32))):
        assert run(bench, turn._replace(command=command)) == ([0] * len(turn.expected), 0)


@each_unit
def test_a_partial_word_is_refused_and_harmless(bench, random, unit):
    turn = any_turn(unit, random)
    begin(bench, turn)
    for strobes in range(15):
        assert bench.try_write(unit, 0, 0, strobes=strobes) == {SLVERR}
    assert bench.try_read(0x50) == [(SLVERR, 0)]
    assert receive(bench, unit, len(turn.expected)) == turn.expected
    bench.write(unit, 0)


@pytest.mark.parametrize("stalls", [0, 30, 70])
def test_the_units_and_the_multiplier_work_at_once(bench, random, stalls):
    def shuffled(queues):
        """Each queue's own order stays."""
        order = [address for address, queue in queues.items() for _ in queue]
        random.shuffle(order)
        rest = {address: iter(queue) for address, queue in queues.items()}
        return order, [next(rest[address]) for address in order]

    bench.stall(stalls)
    for early in [*Unit] * 10:
        product = sample(random, PRODUCT_FORM)
        first = any_turn(early, random, 12)
        second = any_turn(Unit(Unit.HASH + Unit.BINARY - early), random, 12)
        bench.start(product)
        begin(bench, first)
        bench.write(second.unit, second.command)
        order, words = shuffled({Register.DATA: product.words(), second.unit.data: second.words})
        bench.push(AW, order)
        bench.push(W, [0xF << 32 | word for word in words])
        assert receive(bench, early, len(first.expected)) == first.expected
        bench.wait(B, len(words))
        assert bench.pop(B) == [OKAY] * len(words)
        bench.wait(IRQ)
        order, words = shuffled(
            {Register.DATA: product.expected(), second.unit.data: second.expected}
        )
        bench.push(AR, order)
        bench.wait(R, len(order))
        assert bench.pop(R) == words
        assert [bench.read(unit) for unit in Unit] == [DONE, DONE]


@pytest.mark.parametrize("seed", range(2, 22))
def test_any_state_at_power_up(random, seed):
    with Testbench(PLUS, seed) as bench:
        for unit in Unit:
            assert bench.read(unit) == 0
            assert works(bench, any_turn(unit, random))
