# SPDX-License-Identifier: Apache-2.0
"""The stack wipe of a Cortex-M leaves no gap, and allows for an interrupt."""

import pytest

from ntru.native import cbuild
from scripts.emulators import firmware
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
