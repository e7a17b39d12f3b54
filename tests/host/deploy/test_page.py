# SPDX-License-Identifier: Apache-2.0
"""Follows docs/guide/deploy.md. Renode stands in for the boards and their programmer."""

import itertools
import os
import re
import shlex
import time

import pytest

from scripts import process
from scripts.env import ROOT
from tests.host.deploy import page
from tests.host.deploy.desk import PATIENCE, desk_in, text_of

PROBES = {"$GATEWAY_PROBE": "gateway", "$NODE_PROBE": "node", "$NODE2_PROBE": "node2"}
COMMAND_TIMEOUT = 1200


class Reader:
    """Someone who does what the page says."""

    def __init__(self, home, desk):
        self.home, self.desk = home, desk
        ports = {
            f"{board.upper()}_PORT": f"{desk.folder / board}.port" for board in PROBES.values()
        }
        self.env = os.environ | ports
        self.output = ""

    def run(self, step, following):
        if step.text.startswith("nrfjprog "):
            return self._program(shlex.split(step.text))
        if step.text.startswith("./run ntru bridge "):
            return self._bridge(step.text, following)
        command = step.text
        if re.match(r"\./run (update send|update status|ntru manage)", command):
            command += f" --timeout {PATIENCE}"
        if "west build" in command:
            self.desk.order("pause")  # The build has more use for the processor.
        log = self.home / "command.log"
        deadline = time.monotonic() + COMMAND_TIMEOUT
        with (
            log.open("wb") as output,
            process.started(["bash", "-euc", command], self.env, self.home, output) as child,
        ):
            while child.poll() is None and time.monotonic() < deadline:
                self._mind_the_radios()
                time.sleep(0.2)
            self.output = text_of(log)
            assert child.poll() == 0, (command, self.output[-4000:])
        if self.desk.boards:
            self.desk.order("start")

    def _mind_the_radios(self):
        """The first Bluetooth image is about to start."""
        if not self.desk.on_air and "Starting swap" in self.desk.log("gateway"):
            self.desk.keep_radio_time()

    def _program(self, words):
        board = PROBES[words[words.index("--snr") + 1]]
        if "--program" in words:
            file = self.home / words[words.index("--program") + 1]
            self.desk.flash(board, file, wired=board != "node2")
        else:
            assert words[-2:] == ["--rbp", "ALL"]  # Renode has no debug port to lock.
        if "--reset" in words:
            self.desk.switch_on(board)
            self.desk.wait_for("gateway ready", "gateway")

    def _bridge(self, command, awaited):
        """It runs until what the page shows has come, and the node has the gateway's newest key."""
        log = self.home / "command.log"
        keys_made = 1 + (self.home / "fleet/gateway.backup").exists()
        if "node2" in self.desk.boards:
            self.desk.switch_on("node2")
        with (
            log.open("wb") as output,
            process.started(
                ["bash", "-euc", f"exec {command}"], self.env, self.home, output
            ) as child,
        ):
            self.desk.wait_until(lambda: re.search(awaited.pattern, text_of(log)) or child.poll())
            self.desk.wait_until(lambda: len(self._keys_used()) >= keys_made or child.poll())
            assert child.poll() is None, text_of(log)
        self.output = text_of(log)

    def _keys_used(self):
        return set(re.findall(r"session opened with key (\w{8})", self.desk.log("gateway")))

    def printed(self, step, _following):
        assert re.search(step.pattern, self.output), (step, self.output)


def test_every_block_is_of_a_kind_that_is_followed():
    steps = page.steps()
    programs = {step.text.split()[0] for step in steps if step.kind == "run"}
    assert programs == {"./run", "nrfjprog", "rm"}
    assert {step.kind for step in steps} == {"run", "printed"}


@pytest.mark.full
@pytest.mark.zephyr
@pytest.mark.timeout(3000)
def test_from_two_boards_to_a_fleet(tmp_path):
    (home := tmp_path / "checkout").mkdir()
    for name in ("run", "samples"):
        (home / name).symlink_to(ROOT / name)
    with desk_in(tmp_path / "desk") as desk:
        reader = Reader(home, desk)
        desk.lay_cables()
        for step, following in itertools.pairwise([*page.steps(), None]):
            print(time.strftime("%X"), step.kind, step.text, flush=True)
            getattr(reader, step.kind)(step, following)

        # The gateway came through its own trial with the key that it had made before.
        story = (
            r"(?s)1\.1\.0, on trial.*self-test passed.*keys=1 nodes=1.*opened.*update: confirmed"
        )
        assert re.search(story, desk.log("gateway"))
    left = {file.name for file in (home / "fleet").iterdir() if "readings.db" not in file.name}
    assert left == {"gateway-key.txt", "gateway.backup", "signing.pem"}
