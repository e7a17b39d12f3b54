# SPDX-License-Identifier: Apache-2.0
"""Follows docs/guide/first-node.md and your-board.md, with the README's node as the program."""

import re
import shlex
from collections import defaultdict

import pytest

from scripts import process
from scripts.emulators import monitor
from scripts.emulators.processes import wait_for
from scripts.env import ROOT
from tests.host.deploy.page import blocks
from tests.zephyr.application import TIMEOUT, Application
from tests.zephyr.stock.delivery import serve

GUIDE = ROOT / "docs/guide"
SENSOR = "static int read_moisture(void) { return 7; }\n"


def test_the_first_node_has_the_commands_that_its_sample_is_tested_with():
    shown = blocks(GUIDE / "first-node.md", "sh")
    assert shown == blocks(ROOT / "samples/minimal_node/README.md", "sh") != []


def test_the_pages_can_be_followed_in_one_checkout():
    """West refuses a build folder that holds another application, or another board's build."""
    uses = defaultdict(set)
    for page in [*ROOT.glob("docs/*/*.md"), *ROOT.glob("samples/*/README.md")]:
        for board, folder, application in re.findall(r"-b (\S+) -d (\S+) (\S+)", page.read_text()):
            uses[folder].add((board, application))
    assert len(uses) > 3
    assert {folder: builds for folder, builds in uses.items() if len(builds) > 1} == {}


@pytest.mark.full
@pytest.mark.zephyr
def test_the_readmes_node_delivers_from_a_board_with_the_pages_overlay(tmp_path):
    page = GUIDE / "your-board.md"
    (tmp_path / "run").symlink_to(ROOT / "run")
    node = blocks(ROOT / "README.md", "c")[0]
    theirs = Application.write(
        tmp_path / "samples/minimal_node", SENSOR + node, "NTRU=y", "NTRU_NODE=y"
    )
    (theirs.folder / "boards").mkdir()
    (theirs.folder / "boards/nucleo_l073rz.overlay").write_text(*blocks(page, "dts"))

    flashing, listening = blocks(page, "sh")
    script, programmers = re.subn(r"pyocd .*", "cp {} node.hex", flashing)
    assert programmers == 1
    ran = process.run(["bash", "-ec", script], TIMEOUT, None, tmp_path, capture=True)
    assert ran.ok and ": warning: " not in ran.output, ran.output

    # serve() gives this command, with Renode's terminal for the adapter.
    assert shlex.split(listening)[:5] == ["./run", "ntru", "gateway", "fleet", "--serial"]
    with monitor.renode(tmp_path / "renode.log") as renode:
        renode(f"$elf=@{tmp_path}/build/nucleo/zephyr/zephyr.elf")
        renode(f"$records=@{tmp_path}/node.hex")
        renode(f'$port="{tmp_path}/tty"')
        renode(f"include @{ROOT}/boards/stock/nucleo_l073rz.resc")
        wait_for("Renode's terminal", (tmp_path / "tty").exists)
        readings = serve(renode, tmp_path, 1, node=2)
    assert [each.values for each in readings] == [{"moisture": 7}]
