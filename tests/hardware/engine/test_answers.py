# SPDX-License-Identifier: Apache-2.0
"""Every case and rejection of every set, and one time for all the decryptions of a set."""

from random import Random

import pytest

from bench.accel import operations, products
from bench.accel.operations import SETS, refusal, success
from bench.accel.testbench import IDLE, LITE, STREAMS, Ctrl, Register, Testbench
from ntru.native import cbuild
from scripts.emulators.rtl_design import Design
from tests.hardware.engine.answers import LANES, Answers
from tests.support import vectors

absent = pytest.mark.skipif(
    not vectors.REFERENCE.is_dir(), reason="../shared/vectors/sves is absent"
)
ORIGINS = (
    pytest.param(vectors.OURS, id="ours"),
    pytest.param(vectors.REFERENCE, id="reference", marks=(absent, pytest.mark.full)),
)


def check_all(bench, answers, mode=LITE):
    for number, (job, expected) in enumerate(answers.all()):
        assert operations.run(bench, job, mode) == expected, number


def test_the_engine_knows_every_set():
    assert set(SETS) == set(cbuild.SETS)


@pytest.mark.parametrize("origin", ORIGINS)
@pytest.mark.parametrize("name", SETS)
def test_every_set_in_one_build(name, origin):
    with Testbench(LANES) as bench:
        check_all(bench, Answers(name, origin))


@pytest.mark.full
@pytest.mark.parametrize("origin", ORIGINS)
@pytest.mark.parametrize("name", ["ees401ep1", "ees401ep2", "ees541ep1", "ees761ep1", "ees1499ep1"])
def test_the_fully_parallel_builds(name, origin):
    with Testbench(Design(SETS[name].n, SETS[name].n, engine=True)) as bench:
        check_all(bench, Answers(name, origin), STREAMS)


@pytest.mark.full
@pytest.mark.parametrize("name", ["ees443ep1", "ees677ep1"])
def test_the_small_build(name):
    with Testbench(Design(8, 1499, engine=True)) as bench:
        check_all(bench, Answers(name))


@pytest.mark.parametrize("mode", [LITE, STREAMS, Ctrl.STREAM_IN, Ctrl.STREAM_OUT])
def test_back_pressure_and_idle_cycles(bench, mode):
    bench.stall(60)
    check_all(bench, Answers("ees443ep1"), mode)


def test_products_and_operations_take_turns(bench):
    answers = Answers("ees401ep1")
    for job, expected in (answers.load, answers.encryptions[-1], answers.decryptions[0]):
        product = products.sample(Random(job.command), products.SETS["ees401ep2"], lift=True)
        assert bench.multiply(product) == product.expected()
        assert operations.run(bench, job) == expected


def timing(bench, job):
    """What the job gave; and its cycles, with a digest of every handshake, irq and busy."""
    bench.wait(IDLE)
    bench.write(Register.STATUS, 2)
    bench.tick(4)
    start, bench.counters.signature = bench.counters.cycles, 0
    outcome = operations.run(bench, job, STREAMS)
    bench.wait(IDLE)
    return outcome, (bench.counters.cycles - start, bench.counters.signature)


@pytest.mark.parametrize(
    "name",
    [n if "443" in n or "401ep1" in n else pytest.param(n, marks=pytest.mark.full) for n in SETS],
)
def test_one_time_for_every_key_and_ciphertext(name, core):
    set_, random, answers = SETS[name], Random(name), Answers(name)
    junk = [bytes(set_.ring_size), b"\xff" * set_.ring_size, random.randbytes(set_.ring_size)]
    loads, decryptions, verdicts = set(), set(), set()

    def decrypt(job, expected):
        outcome, seen = timing(bench, job)
        assert outcome == expected
        decryptions.add(seen)
        verdicts.add(outcome[0])

    with Testbench(LANES) as bench:
        loads.add(timing(bench, answers.load[0])[1])
        for case in answers.decryptions:
            decrypt(*case)
        for length in (0, 1, set_.message_size // 2, set_.message_size):
            private, message = core.keygen(name, random), random.randbytes(length)
            loads.add(timing(bench, operations.loading(set_, private))[1])
            job = operations.decryption(set_, core.encrypt(private, message, random))
            decrypt(job, success(job, message))
            for ciphertext in junk:
                job = operations.decryption(set_, ciphertext)
                decrypt(job, refusal(job))
    assert len(verdicts) >= 5
    assert (len(loads), len(decryptions)) == (1, 1)
