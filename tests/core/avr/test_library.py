# SPDX-License-Identifier: Apache-2.0
"""What the linker puts in an image, and where.

None has one of libgcc's routines that branch on their operands: a comparison of cycles can miss one
that runs only once in an operation.
"""

import random
import re
from pathlib import Path

import pytest

from bench.avr import firmware
from bench.avr.machine import Machine
from tests.assurance.timing import cases
from tests.assurance.timing.instructions import DIVISION
from tests.core.avr import subject
from tests.core.avr.subject import build

#: Multiplication with a signed 16-bit factor, or in 64 bits.
BRANCHING = re.compile(rf"{DIVISION}|__(mulhisi3|usmulhisi3|mulshisi3|mulohisi3|u?muls?i?di3)")


def branching(machine):
    return set(filter(BRANCHING.fullmatch, machine.symbols))


@pytest.mark.parametrize(
    ("name", "choices"),
    [
        *(build(name, full=False) for name in ("ees443ep1", "sntrup653")),
        build("ees443ep1", optimise="-O2"),
        build("sntrup653", "small", "-O2"),
        build("sntrup653", assembly=False),
    ],
)
def test_nothing_branches_in_libgcc(name, choices):
    assert not branching(subject.machine(*choices))


def test_the_check_sees_what_it_looks_for(tmp_path):
    source = tmp_path / "bad.c"
    source.write_text("long bad(int a, int b, unsigned c) { return (long)a * b + c / b; }\n")
    image = firmware.link([source], ["bad"], firmware.options("ees443ep1"))
    assert branching(Machine(image)) >= {"__mulhisi3", "__udivmodhi4"}


@pytest.mark.parametrize("name", ["ees443ep1", pytest.param("sntrup653", marks=pytest.mark.full)])
def test_an_applications_tables_do_not_displace_the_hashes_constants(name):
    files = [Path(__file__).with_name("filler.S"), firmware.HARNESS, *firmware.sources()]
    image = firmware.link(files, ("filler", *firmware.FUNCTIONS), firmware.options(name))
    host, drawn = cases.host(), random.Random(name).randbytes(20000)
    public = host.export(host.keygen(name, drawn), private=True)
    expected = host.encapsulate(public, drawn[:4000])
    assert firmware.Api(Machine(image)).encapsulate(public, drawn[:4000]) == expected
