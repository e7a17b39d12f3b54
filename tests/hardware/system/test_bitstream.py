# SPDX-License-Identifier: Apache-2.0
"""Synthesis, and place and route, of the whole system."""

import re

import pytest

from scripts import process
from scripts.env import ROOT
from scripts.fpga import flash, layout

TIMEOUT = 7200


@pytest.mark.full
@pytest.mark.timeout(TIMEOUT)
def test_the_bitstream_meets_timing_and_fits_its_place_in_the_flash(tmp_path):
    folder = tmp_path / "my fpga"
    result = process.run([ROOT / "run", "fpga", "build", folder], TIMEOUT, capture=True)
    print(result.output)
    assert result.ok
    summary = (folder / "summary.txt").read_text()
    assert float(re.search(r"met: ([\d.]+) MHz", summary)[1]) >= 50
    assert f"openFPGALoader --board ulx3s '{folder}/ntru_ulx3s.bit'" in summary
    assert 100_000 < len(flash.piece(folder / "ntru_ulx3s.bit").data) < layout.IMAGE_OFFSET
