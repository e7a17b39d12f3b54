# SPDX-License-Identifier: Apache-2.0
"""Real Zephyr images on the simulated system, from its flash and through its boot ROM."""

import re

import pytest

from ntru.native import cbuild
from scripts.env import ROOT
from scripts.fpga import board, layout

pytestmark = [pytest.mark.full, pytest.mark.zephyr, pytest.mark.timeout(3600)]

PROMPT = "uart:~$"


@pytest.fixture
def shell(tmp_path):
    build = board.build(
        ROOT / "tests/zephyr/energy/shell", "SHELL_STACK_SIZE=4096", "SHELL_VT100_COMMANDS=n"
    )
    board.write(tmp_path / "flash", build)
    return tmp_path / "flash"


# The RAM holds half of them at a time.
@pytest.mark.parametrize("sets", [cbuild.SETS[::2], cbuild.SETS[1::2]], ids=["even", "odd"])
def test_the_vectors(sets, tmp_path):
    linked = [f"NTRU_SET_{sets[0].upper()}=y", *(f"NTRU_WITH_{name.upper()}=y" for name in sets)]
    build = board.build(ROOT / "tests/zephyr/core", "TEST_ONE_ORIGIN=y", *linked)
    board.write(tmp_path / "flash", build)
    with board.powered(tmp_path / "flash") as running:
        text = running.expect("EXECUTION SUCCESSFUL", "EXECUTION FAILED")
    print(text)
    assert text.endswith("SUCCESSFUL")
    assert sorted(re.findall(r"(\w+): [1-9]\d* cases and [1-9]\d* rejections", text)) == sorted(
        sets
    )
    assert re.search(r"[1-9]\d* whole operations", text)


def test_the_self_test_passes_and_a_reboot_loads_the_image_again(shell):
    with board.powered(shell) as running:
        running.expect(PROMPT)
        running.type("ntru selftest")
        assert "ees743ep1: passed" in running.expect(PROMPT)
        running.type("kernel reboot cold")
        assert "Booting Zephyr" in running.expect(PROMPT)


@pytest.mark.parametrize("place", [3, 1000], ids=["length", "code"])
def test_a_damaged_image_is_not_started_until_it_is_mended(shell, place):
    def flip():
        with shell.open("r+b") as file:
            file.seek(layout.IMAGE_OFFSET + place)
            byte = file.read(1)[0]
            file.seek(-1, 1)
            file.write(bytes([byte ^ 1]))

    flip()
    with board.powered(shell) as running:
        assert running.expect("\n").startswith("no whole image in the flash")
        flip()
        assert "no whole image" not in running.expect(PROMPT)
