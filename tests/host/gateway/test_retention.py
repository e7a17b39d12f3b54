# SPDX-License-Identifier: Apache-2.0
"""--keep, under a clock that jumps and with outputs that come and go."""

import itertools
import json
import random
import shlex

import pytest

from ntru.gateway import retention
from ntru.gateway.retention import Retention
from ntru.gateway.store import Mark, Store
from tests.host.gateway.support import add_lines, bridge, line, query

DAY, YEAR = 86400, 365 * 86400
TODAY = 1_800_000_000


class Machine:
    """A store under `--keep 30`, with the clocks in the test's hands."""

    def __init__(self, store):
        self.store, self.wall, self.uptime = store, TODAY, 1000
        self.numbers = itertools.count()

    def start(self, keep=30):
        self.retention = Retention(self.store, keep)

    def add(self, count, stamp=None, node=1):
        numbers = list(itertools.islice(self.numbers, count))
        lines = [line(seq, node=node) for seq in numbers]
        add_lines(self.store, lines, self.wall if stamp is None else stamp)
        return numbers

    def run(self, seconds):
        self.wall += seconds
        self.uptime += seconds
        self.retention.tend()

    def reboot(self, wall, keep=30):
        self.retention.close()
        self.wall, self.uptime = wall, 20
        self.start(keep)

    def kept(self):
        return [row[0] for row in query(self.store.path, "SELECT seq FROM readings ORDER BY id")]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    with Store(tmp_path / "db") as store:
        machine = Machine(store)
        monkeypatch.setattr(retention, "_clocks", lambda: (machine.wall, machine.uptime))
        yield machine


def test_old_readings_go_but_for_each_nodes_latest(machine):
    silent = machine.add(3, TODAY - 40 * DAY, node=2)
    machine.add(1200, TODAY - 31 * DAY)
    young = machine.add(5, TODAY - 29 * DAY)
    machine.start()
    machine.run(1)
    assert machine.kept() == [silent[-1], *young]


@pytest.mark.parametrize("jump", [YEAR, -YEAR, 31 * DAY])
@pytest.mark.parametrize("comes_back", [True, False])
def test_a_jump_deletes_nothing_and_delays_nothing(machine, jump, comes_back):
    machine.start()
    before = machine.add(10)
    machine.run(10 * DAY)
    machine.wall += jump
    later = machine.add(2)  # before the jump has been seen
    machine.run(1)
    later += machine.add(2)
    machine.run(2)
    machine.wall -= jump * comes_back
    later += machine.add(2)
    machine.run(1)
    machine.run(19 * DAY)
    assert machine.kept() == before + later
    machine.run(2 * DAY)
    assert machine.kept() == later
    machine.run(10 * DAY)
    assert machine.kept() == later[-1:]


@pytest.mark.parametrize("keep", [30, None])
@pytest.mark.parametrize("reboots", [True, False])
def test_readings_of_1970_stay_their_time_once_the_clock_is_set(machine, keep, reboots):
    machine.wall = 5
    machine.start(keep)
    early = machine.add(10)
    machine.run(60)
    if reboots:
        machine.reboot(TODAY)
    else:
        machine.wall = TODAY
        machine.retention.close()
        machine.start()
    machine.run(29 * DAY)
    assert machine.kept() == early
    machine.run(2 * DAY)
    assert machine.kept() == early[-1:]


def test_wrong_stamps_that_nobody_watched_neither_stop_it_nor_stay(machine):
    wrong = machine.add(600, TODAY + YEAR) + machine.add(5, 100)
    machine.add(5, TODAY - 40 * DAY)
    young = machine.add(2, TODAY - DAY) + machine.add(2, TODAY - 5 * YEAR)
    machine.start()
    machine.run(1)
    assert machine.kept() == wrong + young
    machine.run(31 * DAY)
    assert machine.kept() == young[-1:]


@pytest.mark.parametrize("seed", range(3))
def test_no_mix_of_jumps_and_reboots_deletes_a_young_reading(machine, seed, monkeypatch):
    monkeypatch.setattr(retention, "_ERAS_MAX", 12)
    chance, ages = random.Random(seed), {}
    machine.start()
    for _ in range(80):
        ages |= dict.fromkeys(machine.add(chance.randrange(3)), 0)
        wrong = chance.choice([0, TODAY, TODAY + chance.uniform(-2, 2) * YEAR])
        if chance.random() < 0.2:
            machine.reboot(wrong)
        elif chance.random() < 0.3:
            machine.wall = wrong
            machine.run(0)
        machine.run(seconds := chance.uniform(0, 4 * DAY))
        ages = {seq: age + seconds for seq, age in ages.items()}
        assert {seq for seq, age in ages.items() if age < 30 * DAY - 1000} <= set(machine.kept())
    machine.run(31 * DAY)
    assert len(machine.kept()) == 1


def test_what_a_broker_refused_stays_and_holds_up_no_other_node(machine):
    refused = machine.add(4, TODAY - YEAR, node=2)
    others = machine.add(4, TODAY - YEAR)
    first = machine.store.after(0, 2)[1].id
    machine.store.set_mark("MQTT", Mark(machine.store.newest(), {"held": [[2, first]]}))
    machine.start()
    machine.run(1)
    assert machine.kept() == [*refused[1:], others[-1]]


def test_an_absent_output_keeps_its_readings_until_it_is_forgotten(tmp_path, capsys):
    def stored():
        return [row[0] for row in query(tmp_path / "bridge.db", "SELECT seq FROM readings")]

    out = tmp_path / "my readings"
    assert bridge(tmp_path, map(line, range(3)), "--jsonl", out) == 0
    assert bridge(tmp_path, map(line, range(3, 6))) == 0
    assert bridge(tmp_path, [], "--keep", 0) == 0
    assert sorted(stored()) == [3, 4, 5]
    advice = shlex.split(capsys.readouterr().err.partition(", add ")[2].splitlines()[0])

    assert bridge(tmp_path, map(line, range(6, 9)), "--jsonl", out) == 0
    assert [json.loads(each)["seq"] for each in out.read_text().splitlines()] == list(range(9))
    assert bridge(tmp_path, map(line, range(9, 12)), "--jsonl", out, *advice) == 2
    assert bridge(tmp_path, [], "--forget-output", "the clock") == 0
    assert advice[1] in capsys.readouterr().err.partition("there is no output the clock")[2]
    assert bridge(tmp_path, [], "--keep", 0, *advice) == 0
    assert stored() == [11]
