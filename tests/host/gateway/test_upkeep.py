# SPDX-License-Identifier: Apache-2.0
"""Backups, new keys, and the systemd unit."""

import json
import os
import re
import shutil
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from ntru import cli, console
from ntru.fleet import enrolment
from ntru.gateway.folder import STORE
from ntru.keys import keyfiles
from ntru.simulate import fleet
from scripts.emulators.processes import count, wait_for
from scripts.env import debian
from tests.host.gateway import support
from tests.host.gateway.support import WHOLE, Udp, deliver, gateway, make, payload, query


@pytest.fixture
def ntru(capsys, monkeypatch):
    """Returns what the command printed, or with `fails` its error."""
    monkeypatch.setattr(console, "as_json", False)

    def run(*words, fails=0):
        code = cli.main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert code == fails, err
        return err if fails else out

    return run


def test_a_backup_of_a_busy_gateway_is_restored(tmp_path, ntru):
    folder, backup = make(tmp_path, 3), tmp_path / "backup"
    ntru("provision", folder, "--node", 9)
    plan = fleet.plan(interval_ms=2)
    with (
        gateway(folder, "--jsonl", folder / "out.jsonl") as running,
        fleet.Fleet(folder, running.udp, plan, 1) as nodes,
        ThreadPoolExecutor() as pool,
    ):
        wait_for("readings", lambda: nodes.counts()["acknowledged"] > 30, nodes.run)
        acknowledged = nodes.counts()["acknowledged"]
        copying = pool.submit(ntru, "backup", folder, backup)
        wait_for("the backup", copying.done, nodes.run)
        assert copying.result().startswith(f"wrote {backup}")
        shutil.copy(folder / "simulated-flash.bin", tmp_path)
    names = {"enrolment.db", "enrolment.jsonl", "firmware.json", "gateway.db", "out.jsonl"}
    assert names <= set(os.listdir(backup))
    assert not [*backup.glob("nodes"), *backup.glob("*.db-*"), *tmp_path.glob(".ntru*")]
    assert {stat.S_IMODE(it.stat().st_mode) for it in (backup, *backup.iterdir())} == {0o700, 0o600}
    saved = query(backup, "SELECT * FROM readings")
    assert len(saved) == count(backup, "sum(readings)") >= acknowledged

    shutil.rmtree(folder)
    shutil.copytree(backup, folder)
    shutil.copy(tmp_path / "simulated-flash.bin", folder)  # The nodes were not restored.
    with gateway(folder) as running:
        assert running.ready["nodes"] == 4
        ntru("simulate", folder, "--udp", running.udp, "--readings", 2, "--interval", 0)
    restored = query(folder, "SELECT * FROM readings")
    assert (restored[: len(saved)], len(restored)) == (saved, len(saved) + 6)


def test_a_backup_that_cannot_be_made_leaves_nothing(tmp_path, ntru):
    folder = make(tmp_path)
    assert "not a gateway's folder" in ntru("backup", tmp_path, tmp_path / "b", fails=1)
    assert "outside it" in ntru("backup", folder, folder / "b", fails=1)
    assert "exists" in ntru("backup", folder, tmp_path, fails=1)
    assert "none.db" in ntru(
        "backup", folder, tmp_path / "b", "--db", tmp_path / "none.db", fails=1
    )
    (folder / STORE).write_bytes(b"SQLite format 3\0" + bytes(5000))
    assert "cannot back up" in ntru("backup", folder, tmp_path / "b", fails=1)
    assert os.listdir(tmp_path) == ["fleet"]


def test_a_key_is_retired_only_once_no_node_needs_it(tmp_path, ntru):
    folder = make(tmp_path, 2, sets=(support.SET, "ees401ep2"))
    old = enrolment.key_files(folder)
    ends = [support.node(folder, place) for place in range(2)]
    with gateway(folder, *WHOLE) as running:
        made = json.loads(ntru("rotate", folder, "--json"))["keys"]
        assert sorted(it["set"] for it in made) == ["ees401ep2", support.SET]
        running.wait_for_line("2 nodes, 4 keys")
        for place, end in enumerate(ends):
            who = "node 2 may" if place else "node 1 and 1 more may"
            assert who in ntru("rotate", folder, "--retire", fails=1)
            wire = Udp(running.udp)
            deliver(end, wire, payload(0))
            for message in [*end.receive(wire.receive()), *end.poll()]:  # a key ack, and a hello
                wire.send(message)
            end.receive(wire.receive())
            deliver(end, wire, payload(1))
        assert ntru("rotate", folder, "--retire").count("deleted") == 2
        running.wait_for_line("2 nodes, 2 keys")
    assert not any(path.exists() for path in old)
    ids = {it["fingerprint"][:8] for it in made}
    assert {row[0] for row in query(folder, "SELECT key_id FROM nodes")} == ids


def test_each_rotation_is_the_newest_and_force_retires(tmp_path, ntru):
    folder = tmp_path / "fleet"
    ntru("provision", folder, "--node", 1, "--set", support.SET)
    for _ in range(2):
        (made,) = json.loads(ntru("rotate", folder, "--json"))["keys"]
        assert keyfiles.read(folder / "gateway.pub").fingerprint == made["fingerprint"]
    ntru("rotate", folder, "--retire", "--force")
    assert [it.name for it in enrolment.key_files(folder)] == ["gateway.3.key"]
    assert ntru("rotate", folder, "--retire") == "there is no old key\n"
    assert "not a gateway's folder" in ntru("rotate", tmp_path / "typo", fails=1)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root writes for another user")
def test_what_root_writes_stays_the_services(tmp_path, ntru):
    (folder := tmp_path / "fleet").mkdir()
    os.chown(folder, 4321, 4321)
    ntru("provision", folder, "--node", 1, "--set", support.SET)
    ntru("rotate", folder)
    assert {it.stat().st_uid for it in folder.iterdir() if it.is_file()} == {4321}


def test_the_unit_takes_only_the_gateways_options(ntru):
    assert "--nonsense" in ntru("unit", "--", "--nonsense", fails=2)


@pytest.mark.full
def test_systemd_reads_the_unit_and_finds_it_confined(tmp_path, ntru):
    debian.require("systemd")
    unit = tmp_path / "ntru-gateway.service"
    unit.write_text(ntru("unit", "--", "--web", 8080, "--jsonl", 'a "b" 100%h;\\.jsonl'))

    def analyse(*words, **env):
        command = ["systemd-analyze", *words, unit]
        done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    assert unit.name not in analyse("verify")
    read = re.search("Command Line: (.*)", analyse("verify", SYSTEMD_LOG_LEVEL="debug"))[1]
    assert read.endswith(r'/var/lib/ntru --web 8080 --jsonl "a \"b\" 100%h;\\.jsonl"')
    analyse("security", "--offline=true", "--threshold=25")
