# SPDX-License-Identifier: Apache-2.0
"""The time that nodes are given, and what a wrong clock does to the store."""

import struct
import time

import pytest

from ntru.gateway.control.clock import Trust
from ntru.gateway.control.responder import Responder
from ntru.gateway.reader import Reader
from ntru.gateway.retention import Retention
from tests.host.control.asking import COMMAND, TIME, ask
from tests.host.control.sites import run, site
from tests.host.gateway.support import add_lines, line, query


def test_readings_keep_their_time_through_a_reset_of_both_ends(tmp_path):
    with site(tmp_path, 1, interval_ms=200) as it:
        it.until_rows("SELECT count(*) FROM firmware", [(1,)])
        it.nodes.run(0.3)
        it.kill_gateway()
        first, taken = it.nodes.counts()["measured"], []
        while len(taken) < 3:
            it.plan.reboots = len(taken) == 2
            it.nodes.run(0.002)
            taken += [time.time()] * (it.nodes.counts()["measured"] - first - len(taken))
        it.plan.reboots = 0
        it.start_gateway()
        it.until_rows("SELECT boot FROM nodes", [(2,)])
        with Reader(it.folder / "gateway.db") as reader:
            dated = [each.time for each in reader.history(1) if each.boot == 1][first:]
    assert dated == pytest.approx(taken, abs=0.5)


def told(store, responder):
    item = ask(store, responder, time=bytes(4)).get(TIME)
    return item and struct.unpack(">4xIqq", item)


def test_the_steady_clock_ignores_the_wall_clock_and_a_restart(store, machine):
    responder = Responder(store)
    era, steady, _ = told(store, responder)
    machine.wait(5)
    machine.wall, machine.trust = 77, Trust.UNSET
    responder.tend()
    assert told(store, responder) == (era, steady + 5000, 0)
    machine.wait(100)
    assert told(store, Responder(store)) == (era, steady + 105000, 0)


@pytest.mark.parametrize(
    ("before", "after", "off_for", "runs_on"),
    [
        (Trust.SYNCHRONISED, Trust.SYNCHRONISED, 3600, True),
        (Trust.SET, Trust.SET, 3600, True),
        (Trust.SET, Trust.SET, -3600, False),
        (Trust.SET, Trust.SYNCHRONISED, 3600, False),
        (Trust.UNSET, Trust.UNSET, 3600, False),
    ],
)
def test_an_era_outlasts_the_machine_only_with_as_good_a_clock(
    store, machine, before, after, off_for, runs_on
):
    machine.trust = before
    era, steady, _ = told(store, Responder(store))
    machine.boot, machine.uptime, machine.trust = "b", 20, after
    machine.wall += off_for
    now = told(store, Responder(store))
    assert now[:2] == (era, steady + off_for * 1000) if runs_on else now[0] != era


def test_after_a_power_cut_it_waits_for_its_clock_and_mends_what_it_has_stamped(
    tmp_path, store, machine
):
    assert run("send", tmp_path, "--node", 1, "--hex", "aa", "--expires", 600) == 0
    assert run("send", tmp_path, "--node", 1, "--hex", "bb") == 0
    era, steady, _ = told(store, Responder(store))
    add_lines(store, [line(0)], true := machine.wall)

    # With no clock of its own, it starts where it stopped.
    machine.boot, machine.uptime, machine.trust = "b", 20, Trust.SET
    responder = Responder(store)
    machine.wait(2)
    assert ask(store, responder, time=bytes(4)) == {}
    add_lines(store, [line(1)], machine.wall)
    machine.wait(8)
    machine.wall, machine.trust = machine.wall + 3600, Trust.SYNCHRONISED
    add_lines(store, [line(2)], machine.wall)
    responder.tend()
    assert told(store, responder)[:2] == (era, steady + 3610000)
    assert ask(store, responder)[COMMAND][4:] == b"\0\xbb"
    assert query(tmp_path, "SELECT received FROM readings") == [
        (true + it,) for it in (0, 3602, 3610)
    ]


@pytest.mark.parametrize("error", [-1.79e9, -86400, 3e8])
def test_a_clock_that_is_put_right_spoils_no_reading_and_no_command(
    tmp_path, store, machine, monkeypatch, error
):
    monkeypatch.setattr("ntru.gateway.retention._clocks", lambda: (machine.wall, machine.uptime))
    true, machine.trust = machine.wall, Trust.SET
    machine.wall += error
    retention = Retention(store, keep_days=0.5)
    responder = Responder(store, retention.distrust)
    assert run("send", tmp_path, "--node", 1, "--hex", "aa", "--expires", 600) == 0
    for seq in range(10):
        if seq == 5:
            machine.wall -= error
        if seq == 7:
            machine.trust = Trust.SYNCHRONISED
        add_lines(store, [line(seq)], machine.wall)
        machine.wait(2)
        responder.tend()
        retention.tend()
    assert query(tmp_path, "SELECT received FROM readings") == [(true + 2 * n,) for n in range(10)]
    assert query(tmp_path, "SELECT state, expires FROM commands") == [("waiting", true + 600)]


def test_a_clock_that_goes_wrong_changes_nothing_that_is_stored(tmp_path, store, machine):
    responder = Responder(store)
    add_lines(store, [line(0)], true := machine.wall)
    machine.wall, machine.trust = 2e9, Trust.SET
    for _ in range(3):
        machine.wait(2)
        responder.tend()
    assert query(tmp_path, "SELECT received FROM readings") == [(true,)]
