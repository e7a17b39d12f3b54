# SPDX-License-Identifier: Apache-2.0
"""./run demo --update as a user calls it."""

import re

import pytest

from scripts import process
from scripts.env import ROOT


@pytest.mark.full
@pytest.mark.zephyr
@pytest.mark.timeout(1800)
def test_a_running_node_is_updated(tmp_path):
    result = process.run([ROOT / "run", "demo", "--update"], 1780, cwd=tmp_path, capture=True)
    assert result.ok, result.output
    story = ["1.0.0, confirmed", "Starting swap", "1.1.0, on trial", "self-test passed"]
    story += ["session: opened", "update: confirmed", "no gap", "classical"]
    assert re.search(".*".join(story), result.output, re.S), result.output
