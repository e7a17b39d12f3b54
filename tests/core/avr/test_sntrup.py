# SPDX-License-Identifier: Apache-2.0
"""Streamlined NTRU Prime on the ATmega1284: known answers, constant time, and the product."""

import random
import struct

import pytest

from bench.avr import firmware
from bench.avr.machine import Machine
from bench.sntrup import plain
from scripts.env import ROOT
from tests.assurance.timing import sntrup_cases
from tests.core.avr import subject
from tests.core.avr.subject import build
from tests.support import sntrup_vectors, vectors

QUICK = build("sntrup653", full=False)
OTHERS = [build("sntrup761"), build("sntrup653", "small", "-O2")]
PORTABLE = build("sntrup653", assembly=False)


def passes(name, choices, folder):
    if not folder.is_relative_to(ROOT) and not folder.is_dir():
        pytest.skip(f"{folder} is not there")
    api = firmware.Api(subject.machine(*choices))
    assert vectors.failures(api, folder / f"{name}.json") == []


@pytest.mark.parametrize(("name", "choices"), [QUICK, *OTHERS, PORTABLE])
def test_our_known_answers(name, choices):
    passes(name, choices, sntrup_vectors.OURS)


@pytest.mark.full
@pytest.mark.parametrize(("name", "choices"), [QUICK, OTHERS[0]])
def test_the_reference_vectors(name, choices):
    passes(name, choices, sntrup_vectors.REFERENCE)


@pytest.mark.parametrize("operation", [o for o in sntrup_cases.OPERATIONS if "keygen" not in o])
@pytest.mark.parametrize(("name", "choices"), [QUICK, *OTHERS, PORTABLE])
def test_secrets_do_not_show(name, choices, operation):
    # An import hashes the public key, which may stay on the stack.
    stacks = operation != "private_key_import"
    subject.check(subject.machine(*choices), sntrup_cases.runs(name, operation), stacks=stacks)


@pytest.mark.full
@pytest.mark.parametrize("operation", ["keygen", "keygen_from_seed"])
@pytest.mark.parametrize(("name", "choices"), [QUICK, OTHERS[1]])
def test_secrets_do_not_show_in_key_generation(name, choices, operation):
    subject.check(subject.machine(*choices), sntrup_cases.runs(name, operation))


@pytest.mark.parametrize("name", ["sntrup653", pytest.param("sntrup761", marks=pytest.mark.full)])
def test_the_product_at_its_extremes(name):
    """The largest sums, and splits of the signs about a group's edge that no key has."""
    p, q, w, *_ = plain.SETS[name]
    machine = Machine(firmware.build(firmware.options(name)))
    generator, cycles = random.Random(name), set()

    def product(a, small):
        machine.release()
        area = machine.put(struct.pack(f"<{p}h", *a).ljust(4 * p + 1200, b"\xff"))
        guard = machine.put(b"guard")
        machine.call(
            "ntru_sntrup_multiply",
            machine.symbols[f"ntru_parameters_{name.upper()}"],
            area,
            machine.put(small),
        )
        assert machine.get(guard, 5) == b"guard"
        cycles.add(machine.cost().cycles)
        return list(struct.unpack(f"<{p}h", machine.get(area, 2 * p)))

    noise = [generator.randint(-(q // 2), q // 2) for _ in range(p)]
    for minus in (0, 1, 13, 14, 15, w // 2, w - 15, w - 14, w - 13, w - 1, w):
        short = [-1] * minus + [1] * (w - minus) + [0] * (p - w)
        generator.shuffle(short)
        for a in (noise, [-1] * p, [q // 2] * p) if minus in (0, w) else (noise,):
            assert product(a, plain.small(short)) == plain.multiply(a, short, q)
    for byte in (0x00, 0x55, 0xAA, 0xFF):  # Not short, so only safety and time count.
        product(noise, bytes([byte]) * (p // 4 + 1))
    assert len(cycles) == 1
