# SPDX-License-Identifier: Apache-2.0
"""Packing by whole words on the Cortex-M0, at every alignment of the packed bytes."""

import random
import struct

import pytest

from ntru.native import cbuild
from scripts.emulators import firmware
from scripts.emulators.machine import Machine
from tests.core.sves import plain
from tests.support.cores import EMULATED


@pytest.fixture(scope="module")
def machine():
    core, options = EMULATED["m0-fast"]
    functions = ("ntru_ring_pack", "ntru_ring_unpack")
    return Machine(firmware.link(core, cbuild.sources(), functions, options), core)


@pytest.mark.parametrize("offset", range(4))
def test_both_ways(machine, offset):
    for n in {set_.n for set_ in plain.SETS.values()}:
        machine.release()
        values = random.Random(n).choices(range(2048), k=n)
        halves, packed = struct.pack(f"<{n}H", *values), plain.pack(values, 11)
        expected = b"\xa5" * offset + packed + b"\xa5" * 8
        room = machine.put(b"\xa5" * len(expected), aligned=True)
        machine.call(
            "ntru_ring_pack", room + offset, machine.put(halves + bytes(16), aligned=True), n
        )
        assert machine.get(room, len(expected)) == expected

        out = machine.put(bytes(2 * n + 16), aligned=True)
        machine.call("ntru_ring_unpack", out, room + offset, n)
        assert machine.get(out, 2 * n) == halves
