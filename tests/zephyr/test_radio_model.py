# SPDX-License-Identifier: Apache-2.0
"""The nRF52840's radio in Renode, driven through its registers."""

import os
import re

import pytest

from scripts.demo import in_renode
from scripts.env import ROOT

MACHINE = """\
include @project/boards/ntru/ntru_nrf52840dk/support/machine.resc
sysbus.cpu IsHalted true
emulation SetGlobalQuantum "0.00001"
sysbus.radio WriteDoubleWord 0x200 3           # SHORTS: start when ready, disable at the end
sysbus.radio WriteDoubleWord 0x504 0x20000000  # PACKETPTR
sysbus.radio WriteDoubleWord 0x514 0x108       # PCNF0 and PCNF1: Bluetooth's layout
sysbus.radio WriteDoubleWord 0x518 0x300FF
sysbus WriteByte 0x20000001 100                # a frame of 0.8 ms
"""

FRAME = """\
sysbus.radio WriteDoubleWord 0x10C 0           # EVENTS_END
sysbus.radio {begin}
emulation RunFor "0.0001"
sysbus.radio WriteDoubleWord 0x010 {disable}   # TASKS_DISABLE
emulation RunFor "0.001"
sysbus.radio ReadDoubleWord 0x10C
"""

SEND = "WriteDoubleWord 0x000 1"
RECEIVE = "WriteDoubleWord 0x004 1; sysbus.radio FakePacket"


@pytest.mark.zephyr
@pytest.mark.full
def test_a_frame_that_is_broken_off_never_ends(tmp_path):
    """Its late END would pass what it left in the buffer off as the next connection's packet."""
    (tmp_path / "project").symlink_to(ROOT)
    frames = [
        FRAME.format(begin=begin, disable=disable)
        for begin in (SEND, RECEIVE)
        for disable in (1, 0)
    ]
    (tmp_path / "demo.resc").write_text(MACHINE + "".join(frames))
    in_renode.emulate(tmp_path, dict(os.environ), 0)
    ended = re.findall(r"0x0000000(\d)", (tmp_path / "renode.log").read_text())
    assert ended == ["0", "1", "0", "1"]
