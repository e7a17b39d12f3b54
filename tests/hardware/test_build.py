# SPDX-License-Identifier: Apache-2.0
"""The driver in someone else's application, and the library that Renode loads."""

import ctypes
import subprocess
import sys

import pytest

from scripts.env import ROOT
from tests.zephyr.application import EMPTY, Application


@pytest.mark.full
@pytest.mark.zephyr
def test_without_a_node_the_build_says_what_is_missing(tmp_path):
    application = Application.write(tmp_path, EMPTY, "NTRU=y", "NTRU_ACCEL=y")
    result = application.try_build("native_sim", "--cmake-only")
    assert result.status not in (0, None)
    assert "needs an enabled devicetree node" in " ".join(result.output.split())


INPUTS = "reset address aw_valid w_valid w_data ar_valid in_valid in_data in_last out_ready"
OUTPUTS = "aw_ready w_ready b_valid ar_ready r_valid r_data in_ready out_valid out_data out_last"


class Pins(ctypes.Structure):
    _fields_ = [(name, ctypes.c_uint32) for name in f"{INPUTS} {OUTPUTS} irq busy".split()]


def test_the_library_for_renode_fits_the_rtl():
    command = [sys.executable, ROOT / "drivers/ntru_accel/sim/verilate.py", "8", "541", "0"]
    path = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, timeout=600
    ).stdout
    library = ctypes.CDLL(path.strip())
    library.ntru_accel_create.restype = ctypes.c_void_p
    core, pins = ctypes.c_void_p(library.ntru_accel_create()), Pins(reset=1)

    def clock():
        library.ntru_accel_clock(core, ctypes.byref(pins))

    clock()
    pins.reset, pins.address, pins.ar_valid = 0, 0x04, 1
    for _ in range(3):
        clock()
    assert (pins.r_valid, pins.r_data & 0xFFFFFF) == (1, 8 << 12 | 541)
    library.ntru_accel_destroy(core)
