# SPDX-License-Identifier: Apache-2.0
"""Follows docs/guide/fleet.md. Its one build is deploy.md's, so a made-up image stands in here."""

import re
import shlex
from contextlib import ExitStack

import pytest

from scripts import process
from scripts.emulators import processes
from scripts.env import ROOT
from tests.host.control.sites import image
from tests.host.deploy import page
from tests.host.gateway.support import query

BOARD = "ntru_nrf52840dk/nrf52840"


@pytest.mark.full
def test_a_simulated_fleet_takes_a_command_and_an_update(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, output = tmp_path / "build/fleet", ""
    # Tests run side by side, so this one takes ports of its own.
    udp = ["--udp", str(processes.free_port())]
    with ExitStack() as terminals:
        for step in page.steps(ROOT / "docs/guide/fleet.md"):
            if step.kind == "printed":
                assert re.search(step.pattern, output), (step, output)
                continue
            if step.text.startswith("./run west build"):
                assert step in page.steps()
                (built := tmp_path / "build/node/sensor_node/zephyr").mkdir(parents=True)
                image(built / "zephyr.signed.bin", "1.0.0", BOARD)
                continue
            words = shlex.split(step.text.removeprefix("./run ").removeprefix("ntru "))
            if words[0] == "simulate":
                nodes = process.started([*processes.NTRU, *words, *udp], processes.ENV)
                terminals.enter_context(nodes)
                processes.wait_for("the folder", (folder / "enrolment.jsonl").exists)
            elif words[0] == "gateway":
                words[words.index("--web") + 1] = str(processes.free_port())
                terminals.enter_context(processes.ntru(*words, *udp))
            else:
                ran = process.run([*processes.NTRU, *words], 120, processes.ENV, capture=True)
                assert ran.ok, (step, ran.output)
                output = ran.output
        assert query(folder, "SELECT version FROM firmware") == [("1.0.0",)] * 5
        revoked = "SELECT id FROM nodes WHERE revoked"
        assert processes.wait_for("the revocation", lambda: query(folder, revoked)) == [(5,)]
    assert (tmp_path / "build/fleet-backup/gateway.db").exists()
