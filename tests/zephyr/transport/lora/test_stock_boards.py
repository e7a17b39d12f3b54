# SPDX-License-Identifier: Apache-2.0
"""The samples with `-S ntru-lora`, on boards and a driver that are Zephyr's own."""

import os

import pytest

from scripts.env import ROOT
from tests.zephyr.application import EMPTY, Application

pytestmark = [pytest.mark.zephyr, pytest.mark.full]


@pytest.mark.parametrize(
    ("sample", "board"), [("minimal_node", "nucleo_wl55jc"), ("gateway", "rak4631/nrf52840")]
)
def test_it_links_with_the_driver(tmp_path, sample, board):
    built = Application(tmp_path)
    built.build(board, "-S", "ntru-lora", str(ROOT / "samples" / sample), env=os.environ)
    symbols = built.output("zephyr/zephyr.elf").read_bytes()
    assert b"ntru_lora_open" in symbols and b"SX126xSetTx" in symbols


def test_what_cannot_work_is_said(tmp_path):
    theirs = Application.write(tmp_path, EMPTY, "NTRU=y", "NTRU_NODE=y", "NTRU_NODE_MODE_SEALED=y")
    result = theirs.try_build("native_sim", "-S", "ntru-lora", env=os.environ)
    assert not result.ok
    assert "no LoRa radio" in result.output and "LoRa needs sessions" in result.output
