# SPDX-License-Identifier: Apache-2.0
"""The checks of test_cortex_m.py and test_host.py, on Streamlined NTRU Prime."""

import dataclasses

import pytest

from ntru.native import cbuild
from tests.assurance.timing import images, instructions, memcheck, sntrup_cases
from tests.assurance.timing.images import Image
from tests.assurance.timing.test_host import assert_clean

EVERY = sntrup_cases.OPERATIONS
#: Key generation is many times slower than these.
KEM = ("encapsulate", "decapsulate")
UNSEEDED = tuple(name for name in EVERY if name != "keygen_from_seed")
BOTH = ("sntrup761", "sntrup653", "ees443ep1")

#: An image, a set, the operations, and whether that is slow.
CELLS = (
    (Image("cortex-m0", "-Os", "small", sets=("sntrup761",)), "sntrup761", KEM, False),
    (Image("cortex-m4", "-O2", "fast", sets=BOTH), "sntrup653", KEM, False),
    (Image("cortex-m0", "-Os", "small", sets=("sntrup761",)), "sntrup761", EVERY, True),
    (Image("cortex-m4", "-O2", "fast", sets=BOTH), "sntrup653", UNSEEDED, True),
    (Image("cortex-m0", "-O2", "fast", sets=BOTH), "sntrup653", UNSEEDED, True),
    (Image("cortex-m4", "-Os", "fast", sets=BOTH), "sntrup761", EVERY, True),
    (Image("cortex-m0", "-Os", "fast", "c", BOTH), "sntrup653", UNSEEDED, True),
    (Image("cortex-m4", "-Os", "fast", "c", BOTH), "sntrup653", UNSEEDED, True),
    (Image("cortex-m4", "-Os", "small", "public", BOTH), "sntrup761", KEM, True),
    (Image("cortex-m4", "-O2", "small", "c", BOTH), "sntrup761", KEM, True),
    (Image("cortex-m0", "-Os", "small", "public", BOTH), "sntrup761", KEM, True),
    (Image("cortex-m4", "-Os", "fast", "public", BOTH), "sntrup653", UNSEEDED, True),
)


def parameters(tests):
    """Each test once, and as a quick one if any cell has it so."""
    slow_by_test = {}
    for test, slow in tests:
        slow_by_test.setdefault(test, slow)
    return [
        pytest.param(*test, marks=[pytest.mark.full] * slow, id="-".join(map(str, test)))
        for test, slow in sorted(slow_by_test.items(), key=lambda item: str(item[0][0]))
    ]


@pytest.mark.parametrize(
    ("image", "name", "operation"),
    parameters(((image, name, each), slow) for image, name, ops, slow in CELLS for each in ops),
)
def test_secrets_do_not_show(image, name, operation):
    runs = sntrup_cases.runs(name, operation)
    images.subject(image).check(runs, stacks=operation != "private_key_import")


@pytest.mark.parametrize(("image",), parameters(((cell[0],), cell[3]) for cell in CELLS))
def test_nothing_divides_or_multiplies_long(image):
    assert not instructions.users(image.elf(), instructions.DIVISION)
    if image.core == "cortex-m0":  # tests/core/ring/test_traces.py has the Cortex-M3.
        assert not instructions.users(image.elf(), instructions.LONG_MULTIPLICATION)


@pytest.mark.parametrize(
    ("compiler", "flags", "choices"),
    [
        ("gcc", "-O2", {}),
        pytest.param("clang", "-O2", {}, marks=pytest.mark.full),
        pytest.param("clang", "-O2 -DNTRU_SNTRUP_TOOM_", {}, marks=pytest.mark.full),
        pytest.param("gcc", "-Os", {"hash": "psa"}, marks=pytest.mark.full),
        pytest.param("clang", "-Os", {"profile": "small"}, marks=pytest.mark.full),
    ],
)
def test_memcheck_finds_nothing(compiler, flags, choices):
    options = dataclasses.replace(cbuild.Options(BOTH), **choices)
    assert_clean(options, cbuild.SNTRUP_SETS, compiler, flags)


@pytest.mark.full
def test_memcheck_finds_the_addresses_of_the_cortex_m_build_and_no_branch():
    found = memcheck.findings(cbuild.Options(BOTH, extra=("SECRET_ADDRESSES",)), ["sntrup653"])
    assert {finding.kind for finding in found} == {"an address"}, "\n".join(map(str, found))
