# SPDX-License-Identifier: Apache-2.0
"""The checks on Cortex-M find each kind of leak that is planted in specimens.c."""

import functools
import re
from pathlib import Path

import pytest

from ntru.native import cbuild
from scripts.emulators import firmware, model
from tests.assurance.timing import instructions
from tests.assurance.timing.compare import Leak, Subject

SPECIMENS = Path(__file__).with_name("specimens.c")
DEFINED = re.findall(r"^(?:OPAQUE )?uint32_t (\w+)\(", SPECIMENS.read_text(), re.MULTILINE)
IT_BLOCKS = ("it_move", "it_either", "it_load", "it_store", "it_four")

both_cores = pytest.mark.parametrize("core", model.CORES)


@functools.cache
def image(core):
    thumb2 = {*IT_BLOCKS, "it_ends"}
    functions = sorted({*DEFINED, *thumb2} if core == "cortex-m4" else set(DEFINED) - thumb2)
    return firmware.link(core, [SPECIMENS], functions, cbuild.Options())


def check(core, function, secrets=(0, 1), sram=False):
    runs = {f"secret {s}": lambda driver, s=s: driver.target.call(function, s) for s in secrets}
    Subject(image(core), core, sram=sram).check(runs)


@both_cores
def test_clean_code_passes(core):
    check(core, "clean", sram=True)


@both_cores
@pytest.mark.parametrize(
    ("function", "report"),
    [
        ("calls_one_that_branches", "diverge in branches: a branch"),
        ("indexes_flash", "diverge in indexes_flash: a flash address"),
        ("leaves_it_on_the_stack", "leave different stacks: 1 bytes"),
        ("leaves_it_in_the_workspace", "'secret 1' leaves the workspace not zero"),
    ],
)
def test_a_leak_is_found_and_named(core, function, report):
    with pytest.raises(Leak, match=report):
        check(core, function)


@both_cores
def test_an_sram_address_counts_only_where_addresses_are_public(core):
    check(core, "indexes_sram")
    with pytest.raises(Leak, match="diverge in indexes_sram: an SRAM address"):
        check(core, "indexes_sram", sram=True)


@pytest.mark.parametrize("function", IT_BLOCKS)
def test_a_condition_in_an_it_block_cannot_hide(function):
    check("cortex-m4", function, secrets=(1, 2))
    with pytest.raises(Leak, match=f"diverge in {function}: a branch or a condition"):
        check("cortex-m4", function, secrets=(0, 1))


def test_watching_a_load_in_an_it_block_does_not_change_what_follows():
    assert Subject(image("cortex-m4"), "cortex-m4").machine.call("it_ends", 5) == 7


def test_division_and_long_multiplication_are_found():
    assert "__udivsi3" in instructions.users(image("cortex-m0"), instructions.DIVISION)
    assert instructions.users(image("cortex-m4"), instructions.DIVISION) == {"divides"}
    assert instructions.users(image("cortex-m0"), instructions.LONG_MULTIPLICATION)
    assert instructions.users(image("cortex-m4"), instructions.LONG_MULTIPLICATION) == {
        "multiplies_long"
    }
