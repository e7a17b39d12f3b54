# SPDX-License-Identifier: Apache-2.0
"""The key cannot be read, and nothing else stays. Two runs' whole states are compared."""

from random import Random

import pytest

from bench.accel import operations
from bench.accel.operations import SETS
from bench.accel.testbench import IDLE, STREAM_IN, STREAM_OUT, STREAMS, Ctrl, Register

NAME = "ees443ep1"
SET = SETS[NAME]


def jobs(core, seed):
    """A load, an encryption and a decryption, all of whose data follow from the seed."""
    random = Random(seed)
    private, message = core.keygen(NAME, random), random.randbytes(20)
    public = private[: operations.HEADER_SIZE + SET.ring_size]
    return (
        operations.loading(SET, private),
        operations.encryption(SET, public, message, random.randbytes(SET.salt_size)),
        operations.decryption(SET, core.encrypt(private, message, random)),
    )


def settled(bench):
    bench.wait(IDLE)
    bench.tick(4)
    bench.pop(STREAM_IN), bench.pop(STREAM_OUT)
    return bench.state()


def test_only_the_key_stays_and_only_until_it_is_forgotten(bench, core):
    held, forgotten = set(), set()
    for seed in range(3):
        for job in jobs(core, seed):
            operations.run(bench, job)
        held.add(settled(bench))
        bench.write(Register.KEY, 0)
        forgotten.add(settled(bench))
        assert bench.read(Register.KEY) == 0
    assert (len(held), len(forgotten)) == (3, 1)


def test_a_message_and_its_salt_do_not_stay_beside_the_key(bench, core):
    random = Random(1)
    private = core.keygen(NAME, random)
    operations.run(bench, operations.loading(SET, private))
    states = set()
    for seed in range(3):
        operations.run(bench, jobs(core, seed)[1])
        ciphertext = core.encrypt(private, random.randbytes(20), random)
        assert operations.run(bench, operations.decryption(SET, ciphertext))[0] & operations.OK
        states.add(settled(bench))
    assert len(states) == 1


def test_no_register_or_pin_shows_the_key(bench, core):
    views = set()
    for seed in range(3):
        job = jobs(core, seed)[0]
        bench.reset()
        operations.start(bench, job)
        view = []
        for word in job.words:
            bench.send([word])
            view += [bench.counters.rdata, bench.counters.tdata, *bench.try_read(0, 16)]
        assert operations.finish(bench, job)[0] == operations.OK
        view += [*bench.try_read(0, 16), *bench.try_read(Register.DATA, 300)]
        views.add(tuple(view))
    assert len(views) == 1


@pytest.mark.parametrize("step", range(3), ids=("load", "encrypt", "decrypt"))
@pytest.mark.parametrize("ending", ["reset", "forget", "error"])
def test_an_operation_that_is_cut_short_leaves_nothing(bench, core, step, ending):
    runs = [jobs(core, seed) for seed in range(2)]
    operations.run(bench, runs[0][0])
    start = bench.counters.cycles
    expected = operations.run(bench, runs[0][step], STREAMS)
    duration = bench.counters.cycles - start

    for cycle in range(0, duration, duration // 12):
        states = set()
        for run in runs:
            operations.run(bench, run[0])
            operations.start(bench, run[step], STREAMS)
            bench.push(STREAM_IN, run[step].words)
            bench.tick(cycle)
            if ending == "error":
                bench.write(Register.CTRL, Ctrl.START)
                bench.wait(IDLE)
            if ending == "reset":
                bench.reset()
            else:
                bench.write(Register.KEY, 0)
            states.add(settled(bench))
        assert len(states) == 1, cycle
    bench.counters.withdrawn = 0  # An abort may withdraw a word from the stream.
    operations.run(bench, runs[0][0])
    assert operations.run(bench, runs[0][step], STREAMS) == expected
