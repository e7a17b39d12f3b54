# SPDX-License-Identifier: Apache-2.0
"""The simulator's figures and faults, on code whose cost is known."""

from pathlib import Path

import pytest

from bench.avr import firmware
from bench.avr.machine import DoesNotFit, Machine
from scripts.emulators.machine import Fault
from tests.assurance.timing.compare import Leak
from tests.core.avr import subject

SPECIMENS = ("priced", "deep", "leaves_argument", "balanced", "clobbers", "hangs")


@pytest.fixture
def machine():
    files = [firmware.HARNESS, Path(__file__).with_name("specimens.S")]
    functions = ("harness_context", "harness_room", "harness_workspace_size", *SPECIMENS)
    return Machine(firmware.link(files, functions, firmware.options("ees443ep1")), 200_000)


def test_cycles_are_those_of_the_manual(machine):
    machine.call("priced", machine.put(bytes(4)))
    assert machine.cost().by_function == {"priced": 47}


@pytest.mark.parametrize("depth", [1, 256, 700])
def test_the_stack_includes_the_return_address(machine, depth):
    machine.call("deep", depth)
    assert machine.cost().stack_bytes == depth + 2


def test_all_of_the_16_kb_can_be_used_and_no_more(machine):
    machine.put(bytes(0x4000 - machine.static_bytes - 100))
    machine.call("deep", 98)
    with pytest.raises(DoesNotFit, match="stack"):
        machine.call("deep", 99)
    with pytest.raises(DoesNotFit, match="16,385"):
        machine.put(bytes(101))


@pytest.mark.parametrize(("name", "text"), [("clobbers", "register"), ("hangs", "in hangs")])
def test_faults(machine, name, text):
    with pytest.raises(Fault, match=text):
        machine.call(name)


@pytest.mark.parametrize(
    ("name", "text"), [("deep", "cycles"), ("balanced", "branches"), ("leaves_argument", "stacks")]
)
def test_the_check_sees_a_leak(machine, name, text):
    runs = {n: lambda driver, n=n: driver.target.call(name, n) for n in (1, 2)}
    with pytest.raises(Leak, match=text):
        subject.check(machine, runs)
