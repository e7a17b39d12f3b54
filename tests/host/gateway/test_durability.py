# SPDX-License-Identifier: Apache-2.0
"""A reading is acknowledged only once it is stored, and then it is stored and output once."""

import csv
import json
import random
import resource
import sqlite3
from contextlib import ExitStack, closing

import pytest

from ntru.gateway.folder import STORE
from ntru.simulate import fleet, fleet_files
from scripts.emulators.host import link
from scripts.emulators.processes import PATIENCE, wait_for
from tests.host.gateway import support
from tests.host.gateway.support import WHOLE, Udp, deliver, gateway, make, payload, query


def stored(folder):
    return query(folder, "SELECT count(*) FROM readings")[0][0]


@pytest.mark.parametrize("kills", [6, pytest.param(60, marks=pytest.mark.full)])
def test_kill_9_at_any_moment_loses_none_and_duplicates_none(tmp_path, kills):
    folder, chance = make(tmp_path, 40), random.Random(kills)
    files = ("--jsonl", tmp_path / "out.jsonl", "--csv", tmp_path / "out.csv")
    plan = fleet.plan(interval_ms=0, retry_ms=20, loss=0.01, reboots=0.002)
    with ExitStack() as stack:
        with gateway(folder) as running:
            port = running.udp.port
            nodes = stack.enter_context(fleet.Fleet(folder, running.udp, plan, 0))
        for _ in range(kills):
            with gateway(folder, *files, port=port) as running:
                goal = nodes.counts()["acknowledged"] + 100
                wait_for("readings", lambda n=goal: nodes.counts()["acknowledged"] > n, nodes.run)
                nodes.run(chance.uniform(0, 0.2))
                running.child.kill()
            nodes.run(0.01)
            assert stored(folder) >= nodes.counts()["acknowledged"]
        plan.readings = 0
        with gateway(folder, *files, port=port) as running:
            wait_for("the queues to empty", lambda: not nodes.counts()["waiting"], nodes.run)
            total = nodes.counts()["measured"]
            wait_for("the files", lambda: files[1].read_bytes().count(b"\n") >= total)
            wait_for("the files", lambda: files[3].read_bytes().count(b"\n") > 2 * total)
            assert running.stop() == 0

    # A node never sends an acknowledged reading again, so one that was lost would be missing.
    readings = query(folder, "SELECT node, boot, seq FROM readings ORDER BY id")
    assert len(readings) == len(set(readings)) == total
    assert query(folder, "SELECT sum(readings), sum(lost) FROM nodes") == [(total, 0)]
    assert query(folder, "PRAGMA integrity_check") == [("ok",)]
    lines = map(json.loads, files[1].read_text().splitlines())
    assert [(it["node"], it["boot"], it["seq"]) for it in lines] == readings
    with open(files[3], newline="") as file:
        rows = [(int(it["node"]), int(it["boot"]), int(it["seq"])) for it in csv.DictReader(file)]
    assert rows[::2] == rows[1::2] == readings


def test_no_acknowledgement_leaves_while_the_store_cannot_commit(tmp_path):
    folder = make(tmp_path)
    end = support.node(folder)
    with gateway(folder, *WHOLE) as running, closing(sqlite3.connect(folder / STORE)) as other:
        wire = Udp(running.udp)
        deliver(end, wire, payload(0))
        other.execute("BEGIN IMMEDIATE")
        end.readings.append(payload(1))
        wire.send(end.poll()[0])
        with pytest.raises(TimeoutError):
            wire.receive(timeout=0.5)
        other.rollback()
        end.receive(wire.receive())
        assert not end.readings and stored(folder) == 2


def test_a_full_disk_ends_the_gateway_and_acknowledges_nothing(tmp_path):
    folder = make(tmp_path)
    end = support.node(folder)
    with gateway(folder, *WHOLE) as running:
        wire = Udp(running.udp)
        deliver(end, wire, payload(0))
        size = (folder / f"{STORE}-wal").stat().st_size
        resource.prlimit(running.child.pid, resource.RLIMIT_FSIZE, (size, size))
        end.readings.append(payload(1))
        wire.send(end.poll()[0])
        assert running.child.wait(PATIENCE) == 1 and STORE in running.wait_for_line('"error"')
        with pytest.raises(BlockingIOError):
            wire.receive(timeout=0)
    with gateway(folder, *WHOLE) as running:
        end.now += 60_000
        deliver(end, Udp(running.udp))
    assert query(folder, "SELECT seq FROM readings") == [(0,), (1,)]


def test_replays_are_refused_after_a_kill_and_a_new_enrolment(tmp_path):
    folder = make(tmp_path, 2, sealed=1)
    sender = link.Node(fleet_files.read(folder)[1].record)
    sealed = [sender.send(payload(seq)) for seq in range(10)]
    hello = support.node(folder).poll()[0]
    with gateway(folder, *WHOLE) as running:
        wire = Udp(running.udp)
        for message in [*sealed, hello]:
            wire.send(message)
        assert len(wire.receive()) > 1000  # a welcome

        listed = []
        support.relist(folder, lambda nodes: listed.extend(nodes) or [])
        running.wait_for_line("again: 0 nodes")
    support.relist(folder, lambda _: listed)
    with gateway(folder, *WHOLE) as running:
        wire = Udp(running.udp)
        wire.send(sealed[4])
        wire.send(hello)
        assert len(wire.receive()) == 44  # a notice
        assert running.stop() == 0
    assert stored(folder) == 10
    assert query(folder, "SELECT * FROM rejects") == [("replayed", 2)]
