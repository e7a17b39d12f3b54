# SPDX-License-Identifier: Apache-2.0
"""Files and frames that a release made. Every later one must open them: never make them anew.

Their keys are public, and protect nothing.
"""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ntru import cli
from ntru.gateway.folder import STORE
from ntru.gateway.reader import Reader
from ntru.keys import keyfiles
from ntru.simulate import fleet
from scripts.emulators.host import link
from scripts.emulators.processes import wait_for
from tests.host.gateway import support
from tests.link.protocol.keys import Key
from tests.link.protocol.test_session_formats import by_the_code

V1 = Path(__file__).parent / "fixtures" / "v1"


def stored(name):
    return json.loads((V1 / name).read_text())


def unhex(values):
    return {name: bytes.fromhex(value) for name, value in values.items()}


def restore(dump, path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript((V1 / dump).read_text(encoding="utf-8"))


FINGERPRINTS = stored("fingerprints.json")
KEY_FILES = sorted(file for file in V1.glob("keys/*.*.*") if file.suffix != ".raw")


@pytest.mark.parametrize("file", KEY_FILES, ids=lambda file: file.name)
def test_a_key_file_is_the_same_key(file):
    name, kind, _ = file.name.split(".")
    key = keyfiles.read(file)
    assert (key.fingerprint, key.is_private) == (FINGERPRINTS["keys"][name], kind == "private")


def test_a_raw_key_is_the_same_key(tmp_path):
    raw, out = V1 / "keys/sntrup653.public.raw", tmp_path / "key"
    assert cli.main(["convert", str(raw), "--from-raw", "-o", str(out)]) == 0
    assert keyfiles.read(out).fingerprint == FINGERPRINTS["keys"]["sntrup653"]


@pytest.mark.parametrize("name", FINGERPRINTS["from_a_seed"])
def test_a_seed_gives_the_same_key(name):
    assert hashlib.sha256(Key.of_set(name).public).hexdigest() == FINGERPRINTS["from_a_seed"][name]


@pytest.mark.parametrize("name", FINGERPRINTS["keys"])
def test_an_encrypted_file_opens(name, tmp_path):
    key, file, out = V1 / f"keys/{name}.private.pem", V1 / f"keys/{name}.ntru", tmp_path / "out"
    assert cli.main(["decrypt", "--key", str(key), str(file), "-o", str(out)]) == 0
    assert out.read_bytes() == bytes(i % 256 for i in range(1030))


def test_a_session_of_streamlined_ntru_prime_has_the_same_frames():
    recorded = stored("sntrup653_session_frames.json")
    made = by_the_code(unhex(recorded["inputs"]))
    assert {name: link.frame(message) for name, message in made.items()} == unhex(
        recorded["frames"]
    )


def test_a_gateway_goes_on_from_its_folder(tmp_path):
    """Four nodes, of both schemes and in both modes, have each delivered two readings."""
    folder = Path(shutil.copytree(V1 / "simulated", tmp_path / "fleet"))
    restore("gateway.sql", folder / STORE)
    before = support.query(folder, "SELECT node, boot, seq, senml FROM readings ORDER BY id")

    def totals():
        with Reader(folder / STORE) as reader:
            return reader.totals()

    plan = fleet.plan(readings=1, interval_ms=0)
    with support.gateway(folder) as running:
        wire = support.Udp(running.udp)
        frames = [unhex(each) for each in stored("sealed_frames.json").values()]
        for each in frames:
            wire.send(*link.unframe(each["spent"]))
        replays = "SELECT count FROM rejects WHERE cause = 'replayed'"
        wait_for("the replays", lambda: support.query(folder, replays) == [(2,)])

        with fleet.Fleet(folder, running.udp, plan, 0) as nodes:
            wait_for("the nodes", lambda: nodes.run(0.05) == 0, pause=id)
        wait_for("their readings", lambda: totals()["readings"] == 12)
        for each in frames:
            wire.send(*link.unframe(each["in_flight"]))
        wait_for("the captured readings", lambda: totals()["readings"] == 14)
        assert running.stop() == 0
    after = support.query(folder, "SELECT node, boot, seq, senml FROM readings ORDER BY id")
    assert len(before) == 8 and after[:8] == before
    assert [row[:3] for row in after[-2:]] == [(3, 99, 51), (4, 99, 51)]


def test_a_bridge_goes_on_from_its_store(tmp_path):
    restore("bridge.sql", tmp_path / "bridge.db")
    lines = (V1 / "console.txt").read_text().splitlines()
    assert support.bridge(tmp_path, [*lines, lines[-1].replace('"seq","v":1', '"seq","v":2')]) == 0
    assert support.query(tmp_path / "bridge.db", "SELECT seq FROM readings") == [(0,), (1,), (2,)]
