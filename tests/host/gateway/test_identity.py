# SPDX-License-Identifier: Apache-2.0
"""An acknowledged reading is stored, whatever was erased, reflashed or restored at either end."""

import argparse
import csv
import itertools
import json
import random
import sqlite3
import time
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from ntru.gateway import service
from ntru.gateway.folder import STORE
from ntru.gateway.store import Store
from ntru.simulate import fleet_files
from scripts.emulators.processes import PATIENCE, free_port, mosquitto, subscriber, wait_for
from tests.host.gateway.ends import Bridged, Linux
from tests.host.gateway.lives import BatchLink, Door, Link
from tests.host.gateway.support import make

STEP_MS = 700
YEAR = 365 * 86400
#: For each step. A node's events happen to each node.
NODE_EVENTS = {
    "measure": 0.12,
    "reset": 0.012,
    "erase_settings": 0.004,
    "reflash": 0.004,
    "save": 0.01,
    "restore": 0.004,
}
GATEWAY_EVENTS = {
    "restart": 0.004,
    "back_up": 0.004,
    "restore_store": 0.002,
    "jump": 0.004,
    "reset_device": 0.004,
    "erase_device": 0.002,
}
EVENTS = [*NODE_EVENTS, *GATEWAY_EVENTS, "damage"]
LOST, DELAYED, DAMAGED = 0.1, 0.05, 0.04


class World:
    def __init__(self, tmp_path, kind, link, seed, port, monkeypatch):
        self.chance, self.events = random.Random(seed), Counter()
        self.folder, self.clock, self.calm = make(tmp_path, 3), 1.8e9, False
        monkeypatch.setattr(time, "time", lambda: self.clock)
        truths = itertools.count()
        self.doors = [Door(keys, truths, link) for keys in fleet_files.read(self.folder)]
        self.gateway = kind(self.folder, self.damage)
        service.add_arguments(parser := argparse.ArgumentParser())
        self.files = (tmp_path / "out.jsonl", tmp_path / "out.csv")
        words = ["--jsonl", self.files[0], "--csv", self.files[1]]
        self.options = parser.parse_args([*map(str, words), f"--mqtt=mqtt://127.0.0.1:{port}"])
        #: By id, each row that any store has held; and the truths that the present one has.
        self.rows, self.stored = {}, set()
        self.acknowledged, self.alike, self.late = set(), set(), []
        self.backup = sqlite3.connect(":memory:")
        self.start()
        self.back_up()

    def damage(self, data):
        if self.calm or not data or self.chance.random() >= DAMAGED:
            return data
        self.events["damage"] += 1
        at = int(self.chance.random() * len(data))
        return data[:at] + self.chance.choice([b"", b"~", b"\n"]) + data[at + 1 :]

    def start(self):
        self.stack = ExitStack()
        self.running = self.stack.enter_context(service.started(self.options, self.folder / STORE))
        self.gateway.start(self.running.store)
        self.stack.callback(self.gateway.stop)
        self.running.ready({}, "")
        self.seen = 0

    def stop(self):
        assert self.running.drain(PATIENCE)
        self.stack.close()

    def restart(self):
        self.stop()
        self.start()

    def back_up(self):
        with closing(sqlite3.connect(self.folder / STORE)) as db:
            db.backup(self.backup)

    def restore_store(self):
        self.stop()
        with closing(sqlite3.connect(self.folder / STORE)) as db:
            self.backup.backup(db)
        self.start()

    def jump(self):
        self.clock = self.chance.choice([0, self.clock + YEAR, abs(self.clock - 60), 1.8e9])

    def reset_device(self):
        self.gateway.reset_device(erased=False)

    def erase_device(self):
        self.gateway.reset_device(erased=True)

    def happen(self, subject, events):
        for name, chance in events.items():
            if not self.calm and self.chance.random() < chance:
                self.events[name] += 1
                getattr(subject, name)()

    def step(self):
        self.clock += STEP_MS / 1000
        self.events["step"] += 1
        self.happen(self, GATEWAY_EVENTS)
        flying, self.late = self.late, []
        for door in self.doors:
            self.happen(door, NODE_EVENTS)
            flying[:0] = [(door, message) for message in door.poll(STEP_MS)]
        while flying:
            door, message = flying.pop(0)
            if self.is_lost():
                continue
            if not self.calm and self.chance.random() < DELAYED:
                self.late.append((door, message))
                continue
            for answer in self.gateway.take(message):
                if not self.is_lost():
                    flying += [(door, it) for it in [*door.receive(answer), *door.poll(0)]]
            self.check(door)

    def is_lost(self):
        return not self.calm and self.chance.random() < LOST

    def check(self, door):
        with self.running.store.transaction():
            for row in self.running.store.after(self.seen, 10_000):
                content = (row.node, row.boot, row.seq, row.values["cycles"])
                assert self.rows.setdefault(row.id, content) == content, "an id is used twice"
                assert row.values["open"] == 0, "a damaged value is stored"
                self.stored.add(row.values["cycles"])
                self.seen = row.id
            last = self.running.store.history(self.doors.index(door) + 1, 1)
        while door.acknowledged:
            reading = door.acknowledged.pop()
            if reading.truth in self.stored:
                self.acknowledged.add(reading.truth)
                continue
            # On the line, these two cases look like a repeat: see docs/reference/gateway.md.
            assert (last[0].boot, last[0].seq) == (reading.boot, reading.seq), f"lost {reading}"
            assert reading.truth in door.twins | door.ageless, f"lost {reading}"
            self.alike.add(reading.truth)


def by_the_documented_rule(lines):
    """What a program of the user's keeps of a Zephyr gateway's lines."""
    last, kept = {}, set()
    for records in map(json.loads, lines):
        values = {it["n"]: it.get("v") for it in records}
        content = (records[0]["session"], values["boot"], values["seq"], values["open"])
        if last.get(records[0]["bn"]) != content:
            kept.add(values["cycles"])
        last[records[0]["bn"]] = content
    return kept


@pytest.mark.parametrize("kind", [Linux, Bridged])
@pytest.mark.parametrize("link", [Link, BatchLink])
@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(2, 7))]
)
def test_each_acknowledged_reading_is_stored_and_output(tmp_path, monkeypatch, kind, link, seed):
    port = free_port()
    with mosquitto(tmp_path, port), subscriber(port, "ntru/+/reading") as heard:
        world = World(tmp_path, kind, link, seed, port, monkeypatch)
        try:
            while len(world.acknowledged) < 500 or not all(map(world.events.get, EVENTS)):
                world.step()
                assert world.events["step"] < 10_000
            world.calm = True
            for _ in range(2000):
                if any(door.flash.queue for door in world.doors):
                    world.step()
            assert not any(door.flash.queue for door in world.doors)
        finally:
            world.stop()

        def published():
            """By the documented rule: the first message of each node and id counts."""
            messages = [json.loads(it.payload) for it in reversed(heard)]
            return {it["id"]: it["values"]["cycles"] for it in messages}

        expected = {number: row[3] for number, row in world.rows.items()}
        wait_for("the broker", lambda: published() == expected)

    assert len(world.alike) <= 3
    assert len(world.rows) < 1.05 * len(world.stored), "few are stored twice"
    assert max(world.rows) < 2**53

    lines = map(json.loads, world.files[0].read_text().splitlines())
    assert [(it["id"], it["values"]["cycles"]) for it in lines] == list(expected.items())
    with world.files[1].open(newline="") as file:
        cells = [it for it in csv.DictReader(file) if it["quantity"] == "cycles"]
    assert [(int(it["id"]), int(it["value"])) for it in cells] == list(expected.items())
    if kind is Bridged:
        twins = set().union(*(door.twins for door in world.doors))
        assert world.acknowledged - twins <= by_the_documented_rule(world.gateway.printed)


def exchange(door, gateway):
    flying = door.poll(STEP_MS)
    while flying:
        for answer in gateway.take(flying.pop(0)):
            flying += [*door.receive(answer), *door.poll(0)]


@pytest.mark.parametrize("kind", [Linux, Bridged])
@pytest.mark.parametrize("event", ["reset", "restart"])
def test_a_batch_whose_ack_is_lost_is_stored_once(tmp_path, kind, event):
    folder = make(tmp_path, 1)
    door = Door(fleet_files.read(folder)[0], itertools.count(), BatchLink)
    gateway = kind(folder, bytes)
    with Store(folder / STORE) as store:
        gateway.start(store)
        exchange(door, gateway)
        for _ in range(3):
            door.measure()
        assert gateway.take(*door.poll(0))
        if event == "reset":
            door.reset()
        else:
            gateway.stop()
            gateway.start(store)
            gateway.reset_device(erased=False)
        for _ in range(3):
            exchange(door, gateway)
        gateway.stop()
        assert not door.flash.queue
        assert [row.seq for row in store.after(0, 10)] == [0, 1, 2]
        assert store.totals()["duplicates"] == 3


@pytest.mark.parametrize("kind", [Linux, Bridged])
def test_a_reflashed_node_that_shows_no_spent_counter_loses_no_reading(tmp_path, kind):
    folder = make(tmp_path, 1)
    door = Door(fleet_files.read(folder)[0], itertools.count(), BatchLink)
    gateway = kind(folder, bytes)
    with Store(folder / STORE) as store:
        gateway.start(store)
        for _ in range(5):
            door.measure()
            exchange(door, gateway)
        door.reflash()
        for _ in range(3):
            door.measure()
        assert door.poll(0), "a hello that nobody hears"
        door.reset()
        for _ in range(3):
            exchange(door, gateway)
        gateway.stop()
        assert not door.flash.queue
        assert [row.values["cycles"] for row in store.after(0, 10)] == list(range(8))
