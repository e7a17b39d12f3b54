# SPDX-License-Identifier: Apache-2.0
"""Users copied the last release's samples. Those copies build with this module, unchanged."""

import os

import pytest

from scripts import process
from scripts.env import last_release


@pytest.mark.zephyr
@pytest.mark.full
@pytest.mark.parametrize(
    ("sample", "board"),
    [
        ("sensor_node", "ntru_stm32f072b_disco"),
        ("sensor_node", "ntru_nrf52840dk"),
        ("gateway", "ntru_nrf52840dk"),
        ("factory", "ntru_nrf52840dk"),
    ],
)
def test_it_builds(sample, board, tmp_path):
    folder = last_release.tree() / "samples" / sample
    command = ["west", "build", f"--build-dir={tmp_path}", f"--board={board}", folder]
    result = process.run(command, 1800, os.environ, capture=True)
    assert result.ok, result.output
