# SPDX-License-Identifier: Apache-2.0

import gzip
import subprocess

import pytest

from scripts.emulators import renode_trace

SOURCE = """
    .syntax unified
    .thumb
    .type callee, %function
    nop              @ 0x00
    bl callee        @ 0x02
    nop              @ 0x06
callee:
    push {r4, lr}    @ 0x08: 3 cycles
1:  subs r0, #1      @ 0x0a: 1
    bne 1b           @ 0x0c: 3 if taken, else 1
    pop {r4, pc}     @ 0x0e: 6
"""
RUN = [0x00, 0x02, 0x08, *[0x0A, 0x0C] * 3, 0x0E, 0x06]


@pytest.fixture
def price(tmp_path):
    elf, trace = tmp_path / "image.elf", tmp_path / "trace.gz"
    command = ["arm-none-eabi-gcc", "-mcpu=cortex-m0", "-nostdlib", "-Wl,-Ttext=0,-e,0"]
    subprocess.run([*command, "-xassembler", "-", "-o", elf], input=SOURCE, text=True, check=True)

    def price(addresses, header=renode_trace.HEADER):
        trace.write_bytes(
            gzip.compress(header + b"".join(map(renode_trace.RECORD.pack, addresses)))
        )
        return renode_trace.Image(elf).cycles_of_call("callee", trace)

    return price


def test_a_call_of_known_cost(price):
    assert price(RUN) == 3 + 3 * 1 + (3 + 3 + 1) + 6


def test_a_trace_that_cannot_be_priced(price):
    with pytest.raises(ValueError, match="no whole call"):
        price(RUN[:-1])
    with pytest.raises(ValueError, match="not a binary trace"):
        price(RUN, b"ReTrace\x05\x04\x00")
    with pytest.raises(ValueError, match="no code at 0x5000"):
        price([*RUN[:3], 0x5000, *RUN[3:]])
