# SPDX-License-Identifier: Apache-2.0
"""The stack wipe of a Cortex-M leaves no gap, and allows for an interrupt. Others' are in C."""

import pytest

from ntru.native import cbuild
from scripts.emulators import firmware, model
from scripts.emulators.machine import Machine


def wiped(*flags):
    files, functions = [cbuild.CORE / "base" / "wipe.c"], ["ntru_wipe_stack"]
    image = firmware.link("cortex-m4", files, functions, cbuild.Options(), ("-Os", *flags))
    machine = Machine(image, "cortex-m4")
    machine.call("ntru_wipe_stack", 0x5EC, 0x5EC, 0x5EC, 0x5EC)
    assert not any(machine.stack())
    return len(machine.stack())


@pytest.mark.parametrize(("flags", "frame"), [((), 36), (("-DCONFIG_FPU=1",), 108)])
def test_under_zephyr_it_reaches_what_an_interrupt_saves(flags, frame):
    assert wiped("-DCONFIG_CPU_CORTEX_M=1", *flags) >= wiped() + frame


def test_a_stack_protector_gives_it_no_frame():
    assert wiped("-fstack-protector-all") == wiped()


def test_in_c_the_links_wipe_reaches_further_than_the_cores():
    files = [cbuild.CORE / name for name in ("base/wipe.c", "base/words.c", "seal/scrub.c")]
    functions = ["ntru_wipe_stack", "ntru_link_scrub_stack"]
    image = firmware.link(model.RV32, files, functions, cbuild.Options(), ("-Os",))
    zeros = []
    for function in functions:
        machine = Machine(image, model.RV32)
        machine.call(function)
        zeros.append(machine.stack().count(0))
    assert zeros[0] > 100 and zeros[1] >= zeros[0] + 576
