# SPDX-License-Identifier: Apache-2.0
"""Which readings are repeats, and which are new under old numbers."""

import json
import shutil
import sqlite3
import time
import zlib
from contextlib import closing

import pytest

from ntru import cli
from ntru.gateway.bridge import Bridge
from ntru.gateway.folder import STORE
from ntru.gateway.store import Store
from ntru.simulate import fleet_files
from scripts.emulators.host import link
from scripts.emulators.processes import wait_for
from tests.host.gateway import support
from tests.host.gateway.support import WHOLE, Udp, bridge, deliver, gateway, make, payload, query

COUNT = "SELECT count(*) FROM readings"
REPLAYS = "SELECT count FROM rejects WHERE cause = 'replayed'"
OPENED = "node 7: session opened with key 01020304"


def door(seq, age=0, session=None, record=0, boot=1, extra=(), **fields):
    if session is not None:
        fields |= {"session": f"{session}-{session:08x}", "record": record}
    aged = {"vs": "unknown"} if age is None else {"u": "s", "v": age}
    records = [{"bn": "node-7:", **fields, "n": "boot", "v": boot}, {"n": "seq", "v": seq}]
    records += [{"n": "age", **aged}, {"n": "door", "vb": False}, *extra]
    return json.dumps(records, separators=(",", ":"))


def announced(line):
    return f"confirm 0x{zlib.crc32(line.encode()):08x}\r\n{line}\r\n".encode()


def meter(name, value):
    return {"extra": [{"n": name, "v": value}]}


LIFE = [door(0), door(1), door(2)]


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        ([*LIFE, *LIFE], 6),
        ([*LIFE, "ntru node revoke 7", *LIFE], 6),
        ([door(0), "revoked node 7", door(0)], 2),
        ([door(0), "revoked node 77", door(0)], 1),
        ([door(0), OPENED, door(0)], 2),
        ([door(0), OPENED, door(0, age=4)], 1),
        ([door(0), OPENED, door(0, age=None)], 1),
        ([door(0, age=None), OPENED, door(0, age=4)], 2),
        ([door(0, 0, 5), door(0, 2, 5, 1)], 1),
        ([door(0, 2, 5), door(0, 0, 5, 1)], 2),
        ([door(0, None, 5), door(0, 0, 5, 1)], 2),
        ([door(0, 0, 5), door(0, None, 21)], 1),
        ([door(0, 0, 5), door(0, None, 21, anew=True)], 2),
        ([door(0, 0, 5, anew=True), door(0, 2, 5, 1, anew=True)], 1),
        ([door(0, 0, 5), door(0, None, 1)], 2),
        ([door(0, 2, 5, 1), door(1, 0, 5, 2), door(0, 0, 5, 0), door(1, 2, 5, 3)], 2),
        ([door(1, 0, 5, 2), door(0, 0, 5, 0)], 2),
        ([door(0, **meter("cycles", 1)), door(0, **meter("cycles", 2))], 1),
        ([door(0, **meter("energy_import", 1)), door(0, **meter("energy_import", 2))], 2),
    ],
)
def test_a_log_is_stored_once_however_often_it_is_read(tmp_path, lines, count):
    for name in ("first", "copy"):
        (tmp_path / name).mkdir()
        assert bridge(tmp_path / name, lines, "--db", tmp_path / "bridge.db") == 0
        assert query(tmp_path / "bridge.db", "SELECT count(*) FROM readings") == [(count,)]


def test_a_log_that_is_moved_goes_on_where_it_was(tmp_path):
    lines, store = ['[{"bn":"node-1:","n":"count","v":1}]'], ("--db", tmp_path / "bridge.db")
    (tmp_path / "old").mkdir()
    assert bridge(tmp_path / "old", 2 * lines, *store) == 0
    assert bridge((tmp_path / "old").rename(tmp_path / "new"), lines, *store) == 0
    assert query(tmp_path / "bridge.db", COUNT) == [(3,)]


def test_a_new_life_in_a_later_log_is_stored(tmp_path):
    assert bridge(tmp_path, LIFE) == bridge(tmp_path, LIFE) == 0
    (tmp_path / "console.log").unlink()
    assert bridge(tmp_path, ["enrolled node 7", *LIFE]) == 0
    assert query(tmp_path / "bridge.db", "SELECT count(*) FROM readings") == [(9,)]


@pytest.mark.parametrize(("later", "count"), [(60, 1), (600, 2), (-600, 2)])
def test_on_a_port_a_repeat_was_measured_at_the_same_time(tmp_path, monkeypatch, later, count):
    with Store(tmp_path / "db") as store, store.transaction():
        taker = Bridge(store, live=True)
        for now, line in [(1e9, door(0, 0, 5)), (1e9 + later, door(0, 60, 6))]:
            monkeypatch.setattr(time, "time", lambda now=now: now)
            taker.take(announced(line))
        assert store.totals()["readings"] == count


@pytest.mark.parametrize("session", [None, 5])
def test_no_lost_byte_or_burst_alters_a_reading_or_confirms_a_lost_one(tmp_path, session):
    line = door(0, 0, session, **meter("temperature", 21.55))
    data = announced(line)
    with Store(tmp_path / "db") as store, store.transaction():
        taker = Bridge(store, live=True)
        taker.take(b"gateway ready: checked\r\n")
        for width in (1, 2, 9, 40):
            for at in range(len(data) - width):
                before = taker.counts.copy()
                taker.take(data[:at] + data[at + width :] + b"\n")
                kinds = set(taker.counts - before) - {"damaged"}
                assert bool(taker.answers()) == bool(kinds)
        assert taker.counts["damaged"] > 3 * len(line)
        assert store.totals()["rejects"] == {"damaged_line": taker.counts["damaged"]}
    assert query(tmp_path / "db", "SELECT senml FROM readings") == [(line,)]


def test_a_bridge_that_starts_within_a_reading_waits_for_its_next_try(tmp_path):
    with Store(tmp_path / "db") as store, store.transaction():
        taker = Bridge(store, live=True)
        taker.take(announced(door(0, 0, 5))[12:])
        assert (taker.counts, taker.answers()) == ({"damaged": 1}, b"")


def test_what_is_confirmed_is_kept_even_if_it_is_not_senml(tmp_path):
    odd = '[{"bn":"node-7:","n":"x","v":1},{"bn":"node-8:","n":"x","v":1}]'
    with Store(tmp_path / "db") as store, store.transaction():
        taker = Bridge(store, live=True)
        taker.take(announced('[{"bn":"node-7:","payload":"_wA"}]') + announced(odd))
        assert taker.answers().count(b"stored") == 2
        assert [it.payload for it in store.after(0, 9)] == [b"\xff\0", odd.encode()]


def test_ids_do_not_repeat_after_a_restore_even_if_the_clock_stands(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 0)
    assert bridge(tmp_path, [door(0)]) == 0
    shutil.copy(tmp_path / "bridge.db", tmp_path / "backup")
    ids = []
    for _ in range(5):
        shutil.copy(tmp_path / "backup", tmp_path / "bridge.db")
        assert bridge(tmp_path, [door(len(ids) + 1)]) == 0
        found = [
            it for (it,) in query(tmp_path / "bridge.db", "SELECT id FROM readings ORDER BY seq")
        ]
        assert found == sorted(found)
        ids += found[1:]
    assert len(set(ids)) == len(ids) == 15


def test_simulated_nodes_whose_flash_is_erased_lose_nothing(tmp_path):
    folder = make(tmp_path, 4, sealed=2)
    erased = (folder / fleet_files.FLASH).read_bytes()
    with gateway(folder) as running:
        for readings, total in [(1, 4), (1, 8), (3, 20), (3, 32)]:
            (folder / fleet_files.FLASH).write_bytes(erased)
            pace = ("--readings", readings, "--interval", 0, "--retry-ms", 50)
            assert cli.main(list(map(str, ("simulate", folder, "--udp", running.udp, *pace)))) == 0
            wait_for("the readings", lambda total=total: query(folder, COUNT) == [(total,)])


def test_a_spent_counter_is_remembered_through_a_restart(tmp_path):
    folder, reading = make(tmp_path), support.payload(0, age_ms=None)
    erased = support.node(folder)
    with gateway(folder, *WHOLE) as running:
        wire = Udp(running.udp)
        deliver(support.node(folder), wire, reading)
        wire.send(erased.poll()[0])
        erased.receive(wire.receive())
    assert erased.events == ["stale"]
    with gateway(folder, *WHOLE) as running:
        erased.now += 60_000
        deliver(erased, Udp(running.udp), reading)
    assert query(folder, "SELECT boot, seq FROM readings") == [(1, 0), (1, 0)]


def test_a_late_copy_of_a_hello_does_not_make_a_repeat_new(tmp_path):
    folder, reading = make(tmp_path), support.payload(0, age_ms=None)
    end = support.node(folder)
    hello = end.poll()[0]
    with gateway(folder, *WHOLE) as running:
        wire = Udp(running.udp)
        wire.send(hello)
        deliver(end, wire, reading)
    with gateway(folder, *WHOLE) as running:
        wire = Udp(running.udp)
        wire.send(hello)
        assert len(wire.receive()) == 44  # a notice
        deliver(support.node(folder, reserved=256), wire, reading)
    assert query(folder, "SELECT readings, duplicates FROM nodes") == [(1, 1)]


def test_an_erased_sealed_node_is_heard_and_no_replay_is(tmp_path):
    folder = make(tmp_path, 1, sealed=1)
    record = fleet_files.read(folder)[0].record
    lives = [[end.send(payload(seq)) for seq in range(3)] for end in map(link.Node, [record] * 3)]
    for replays, messages in [(6, 2 * (lives[0] + lives[1])), (12, lives[1] + lives[0])]:
        with gateway(folder) as running:
            wire = Udp(running.udp)
            for message in messages:
                wire.send(message)
            wait_for("the replays", lambda n=replays: query(folder, REPLAYS) == [(n,)])
        assert query(folder, "SELECT count(*) FROM readings") == [(6,)]

    # A store of version 1 has no record of the messages below its counter.
    with closing(sqlite3.connect(folder / STORE)) as db, db:
        db.execute("UPDATE counters SET unrecorded = 2")
    with gateway(folder) as running:
        wire = Udp(running.udp)
        for message in lives[2]:
            wire.send(message)
        wait_for("the replays", lambda: query(folder, REPLAYS) == [(14,)])
        assert running.stop() == 0
    assert query(folder, "SELECT seq FROM readings ORDER BY id")[6:] == [(2,)]


def test_a_node_that_leaves_the_list_is_marked(tmp_path):
    folder = make(tmp_path, 2)
    with gateway(folder) as running:
        assert running.ready["nodes"] == 2
    support.relist(folder, lambda nodes: nodes[:1])
    with gateway(folder) as running:
        assert running.ready["nodes"] == 1
    assert query(folder, "SELECT listed FROM nodes") == [(1,), (0,)]
