# SPDX-License-Identifier: Apache-2.0
"""The program in docs/reference/avr.md builds by the command there, with no warning, and works."""

import os
import random
import re
import subprocess

import pytest

from bench.avr.machine import Machine
from ntru.native import cbuild
from scripts.env import debian

PAGE = (cbuild.ROOT / "docs/reference/avr.md").read_text()
BOARD = f"""
#include <stddef.h>
#include <stdint.h>
#include "{cbuild.ROOT}/bench/avr/ports.h"

int board_random(void *user, uint8_t *out, size_t len)
{{
    while (len-- > 0) *out++ = *(volatile uint8_t *)PORT_RANDOM;
    return *(volatile uint8_t *)PORT_RAN_OUT ? -123 : 0;
}}
"""


@pytest.mark.full
def test_the_example(tmp_path):
    debian.require(*debian.AVR)
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))
    (tmp_path / "main.c").write_text(blocks["c"])
    (tmp_path / "board.c").write_text(BOARD)
    done = subprocess.run(
        ["bash", "-c", blocks["sh"]],
        cwd=tmp_path,
        env={**os.environ, "NTRU": str(cbuild.ROOT)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    machine = Machine(tmp_path / "main.elf")
    assert machine.call("main") == -123
    machine.feed(random.Random(0).randbytes(1 << 15))
    assert machine.call("main") == 0
