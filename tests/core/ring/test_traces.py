# SPDX-License-Identifier: Apache-2.0
"""The trace and residue checks of the multipliers and key generation, and who multiplies long."""

import pytest

from ntru.native import cbuild
from scripts.emulators import firmware, model
from scripts.emulators.machine import Machine
from tests.assurance.timing import cases, images, instructions
from tests.assurance.timing.compare import Driver
from tests.assurance.timing.images import Image

#: Product form; a key stored as trits, with SHA-1; and a fourth level of halving.
SETS = ("ees743ep1", "ees449ep1", "ees1499ep1")
OPERATIONS = ("keygen", "private_key_mismatch", "encrypt", "decrypt_any_length", "decrypt_failure")
QUICK = (Image("cortex-m4", "-Os", "fast", "public"), "ees743ep1", "decrypt_failure")


def cells():
    for turn, image in enumerate(images.every("public")):
        for name in SETS if image == QUICK[0] else (SETS[turn % 2],):
            for cell in ((image, name, operation) for operation in OPERATIONS):
                marks = [pytest.mark.full] * (cell != QUICK)
                yield pytest.param(*cell, marks=marks, id="-".join(map(str, cell)))


@pytest.mark.parametrize(("image", "name", "operation"), list(cells()))
def test_secrets_do_not_show(image, name, operation):
    runs = list(cases.runs(name, operation).items())
    images.subject(image).check(dict(runs[:: max(1, len(runs) // 3)]))


@pytest.mark.full
@pytest.mark.parametrize("image", [*images.every("assembly"), *images.every("public")], ids=str)
def test_the_deepest_key_generation_leaves_nothing(image):
    images.subject(image).check(cases.runs("ees1499ep1", "keygen"))


@pytest.mark.full
@pytest.mark.parametrize("image", images.every("public"), ids=str)
def test_the_deepest_product_leaves_nothing(image):
    runs = list(cases.runs("ees1499ep1", "encrypt").items())
    images.subject(image).check(dict(runs[:2]))


@pytest.mark.full
@pytest.mark.parametrize("path", ["assembly", "c"])
@pytest.mark.parametrize("core", model.CORES)
@pytest.mark.parametrize("name", SETS[:2])
def test_the_lift_in_bytes(name, core, path):
    images.subject(Image(core, "-Os", "fast", path)).check(cases.runs(name, "keygen"))


@pytest.mark.full
@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize("level", images.LEVELS)
@pytest.mark.parametrize("name", SETS)
def test_secrets_show_neither_in_rv32s_instructions_nor_on_its_stack(name, level, operation):
    image = firmware.build(model.RV32, cbuild.Options(SETS), level)
    machine, seen = Machine(image, model.RV32, trace=True, strict=False), []
    driver = Driver(machine)
    for run in list(cases.runs(name, operation).values())[:2]:
        run(driver)
        seen.append((machine.cost().trace, machine.stack()))
    assert seen[0] == seen[1]


@pytest.mark.full
@pytest.mark.parametrize("extra", [firmware.CORTEX_M, ("ASM",)], ids=["secret", "public"])
@pytest.mark.parametrize("level", images.LEVELS)
@pytest.mark.parametrize("core", ["cortex-m3", "cortex-m23"])
def test_no_long_multiplication_where_it_ends_early_or_is_a_call(core, level, extra):
    image = firmware.build(core, cbuild.Options(cbuild.ALL_SETS, extra=extra), level)
    assert not instructions.users(image, instructions.LONG_MULTIPLICATION)


def test_that_check_sees_the_cortex_m4s():
    assert "ntru_toeplitz_leaf" in instructions.users(
        QUICK[0].elf(), instructions.LONG_MULTIPLICATION
    )
