# SPDX-License-Identifier: Apache-2.0
"""The live page: its figures and its server. test_web_page.py has what a browser makes of them."""

import argparse
import http.client
import json
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from ntru.gateway import attention, battery, web
from ntru.gateway.store import Store
from ntru.gateway.web import series
from ntru.gateway.web.views import Query, View
from tests.host.tools.web_fleet import add, celsius, joules, roll_out, unlist


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "gateway.db") as opened:
        yield opened


def get(url, path, host=None):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request("GET", path, headers={"Host": host} if host else {})
        answer = connection.getresponse()
        return answer.status, answer.read()


def test_the_projection(store):
    add(store, 1, 0, 1000, joules("estimate", 1), joules("handshake", 0.264))
    assert battery.project(store.history(1), battery.Battery(sleep_ua=5)).days is None
    add(store, 1, 1, 1060, joules("estimate", 0.0001), joules("transmit", 0.0009))
    assert battery.project(store.history(1), battery.Battery()).days is None
    interval, operations, days = battery.project(store.history(1), battery.Battery(sleep_ua=5))
    spent = {each.name: each.joules_a_day for each in operations}
    expected = {"seal": 0.144, "transmit": 1.296, "handshake": 0.264, "idle": 1.296}
    assert (interval, spent) == (60, pytest.approx(expected))
    assert days == pytest.approx(0.225 * 3600 * 3 / 3)


def test_a_node_that_reports_its_power_needs_no_current_from_the_operator(store):
    add(store, 1, 0, 1000, {"n": "power_estimate", "u": "W", "v": 0})
    add(store, 1, 1, 1060, joules("estimate", 0.0001))
    assert battery.project(store.history(1), battery.Battery()).days is None
    add(store, 1, 2, 1120, {"n": "power_estimate", "u": "W", "v": 25e-6})
    for cell in (battery.Battery(), battery.Battery(sleep_ua=500)):
        _, operations, days = battery.project(store.history(1), cell)
        spent = {each.name: each.joules_a_day for each in operations}
        assert spent == pytest.approx({"seal": 0.144, "the rest": 2.016})
        assert days == pytest.approx(1125)


def test_losses_outages_and_resets_do_not_bend_the_interval(store):
    add(store, 1, 0, 1000)
    add(store, 1, 5, 1300)
    for seq in (6, 7, 8):
        add(store, 1, seq, 5000, age=4000 - 60 * seq)
    add(store, 1, 9, 6000, age="unknown")
    add(store, 1, 0, 9000, boot=2)
    projection = battery.project(store.history(1), battery.Battery())
    assert (projection.interval, projection.days) == (60, None)


def test_the_options_reach_the_projection(store):
    parser = argparse.ArgumentParser(exit_on_error=False)
    web.add_arguments(parser)
    for bad in ("0", "nan", "1,5"):
        with pytest.raises(argparse.ArgumentError):
            parser.parse_args(["--battery-mah", bad])
    for seq in (0, 1):
        add(store, 1, seq, 1000 + seq, joules("estimate", 0))
    options = parser.parse_args(["--battery-mah=2400", "--sleep-ua=1000"])
    with web.serve(store.path, "127.0.0.1", 0, options) as url:
        assert json.loads(get(url, "/api/state")[1])["chosen"]["days"] == pytest.approx(100)


def test_the_server_refuses_what_it_does_not_serve(store, tmp_path):
    with web.serve(store.path, "127.0.0.1", 0) as url:
        for path in ("/server.py", "/../gateway.db", "/page.js/.."):
            assert get(url, path)[0] == 404
        for query in ("node=x", "node=" + "9" * 30, "page=1.5", "sort=x", "show=x"):
            assert get(url, f"/api/state?{query}")[0] == 400
        assert get(url, "/api/state?page=-5&node=3&search=%00'%25")[0] == 200
        assert get(url, "/api/state", "localhost:1")[0] == 200
        assert get(url, "/api/state", "other.example")[0] == 421
        with (
            pytest.raises(OSError, match="cannot serve the page"),
            web.serve(store.path, "127.0.0.1", urlsplit(url).port),
        ):
            pass
    with web.serve(tmp_path / "none.db", "127.0.0.1", 0) as url:
        assert get(url, "/api/state")[0] == 503


def state(store, **query):
    with attention.Survey(store.path) as survey:
        return View(None).state(survey, Query(**query))


def test_no_life_is_shown_unless_the_idle_current_is_given(store):
    for seq in (0, 1):
        add(store, 1, seq, 1000 + 60 * seq, joules("estimate", 1e-4), joules("transmit", 1e-3))
    chosen = state(store)["chosen"]
    assert (chosen["days"], len(chosen["operations"])) == (None, 2)


def test_each_point_is_at_its_time_in_the_series_of_its_unit(store):
    start = 1_800_000_000
    batch = [celsius(value) | {"t": t} for value, t in ((9, 0), (8, -100), (7, -200))]
    add(store, 1, 0, start + 10, *batch, {"n": "temperature", "u": "K", "v": 280}, age=10)
    add(store, 1, 1, start + 20, celsius(6) | {"t": start - 300}, {"n": "temperature", "v": 1})
    found = {it["unit"]: (it["last"], it["points"]) for it in series.of(store.history(1))}
    assert found == {
        "Cel": (9, [(start - 300, 6), (start - 200, 7), (start - 100, 8), (start, 9)]),
        "K": (280, [(start, 280)]),
        None: (1, [(start + 20, 1)]),
    }


def test_no_line_crosses_lost_readings_and_no_point_has_a_made_up_time(store):
    for at, (boot, seq) in enumerate([(1, 0), (1, 1), (1, 4), (2, 0), (3, 2)]):
        add(store, 1, seq, 1000 + at, celsius(at), boot=boot)
    add(store, 1, 3, 2000, celsius(5), boot=3, age="unknown")
    add(store, 1, 0, 2001, celsius(6), boot=4, age=500)
    (found,) = series.of(store.history(1))
    assert [value for _, value in found["points"]] == [0, 1, 2, 3, 4, 6]
    assert (found["breaks"], found["untimed"], found["last"]) == ([2, 4, 5], 1, 6)


@pytest.mark.parametrize(
    ("boots", "silence", "late"),
    [(1, 3500, False), (1, 3700, True), (3, 170, False), (3, 200, True)],
)
def test_a_node_that_shows_no_interval_can_be_late(store, boots, silence, late):
    for boot in range(boots):
        add(store, 1, 0, time.time() - silence - 60 * (boots - 1 - boot), boot=boot)
    assert state(store)["attention"]["late"] == late


def test_a_node_that_has_slowed_down_is_not_late(store):
    for seq, ago in enumerate((4780, 4720, 4660, 4600, 1000)):
        add(store, 1, seq, time.time() - ago)
    assert state(store)["attention"]["late"] == 0


def test_a_node_with_one_reading_is_held_to_the_pace_of_its_fleet(store):
    for seq in range(3):
        add(store, 1, seq, time.time() + 60 * (seq - 2))
    add(store, 2, 0, time.time() - 300)
    assert [(it["id"], it["states"]) for it in state(store)["nodes"]] == [(2, ["late"]), (1, [])]


@pytest.mark.parametrize(
    ("name", "unit", "value", "low"),
    [
        ("cell", "%EL", 20, True),
        ("cell", "%EL", 21, False),
        ("cell", "EL", 86_400, True),
        ("Battery", "/", 0.1, True),
        ("battery", "%", 50, False),
        ("moisture", "%", 5, False),
        ("battery", "V", 1.5, False),
    ],
)
def test_a_low_battery(store, name, unit, value, low):
    add(store, 1, 0, time.time() - 60, {"n": name, "u": unit, "v": 0})
    add(store, 1, 1, time.time(), {"n": name, "u": unit, "v": value})
    assert state(store)["attention"]["low_battery"] == low


def test_a_node_that_left_the_list_is_neither_listed_nor_late(store):
    for node in (1, 2):
        add(store, node, 0, 1000)
    unlist(store, 1)
    found = state(store)
    assert ([it["id"] for it in found["nodes"]], found["totals"]["nodes"]) == ([2], 1)
    assert (found["attention"]["late"], found["attention"]["removed"]) == (1, 1)
    assert [it["id"] for it in state(store, show="removed")["nodes"]] == [1]


@pytest.mark.parametrize(
    ("sort", "order"),
    [("attention", [2, 3, 0, 1]), ("version", [2, 3, 1, 0]), ("commands", [2, 0, 1, 3])],
)
def test_firmware_and_commands_order_the_nodes(store, sort, order):
    for node in range(4):
        store.set_node(node, "")
    roll_out(store, "board")
    found = state(store, sort=sort)
    assert [it["id"] for it in found["nodes"]] == order
    assert (found["attention"]["out_of_date"], found["waiting"]) == (2, 2)


def test_a_survey_that_runs_out_of_time_goes_on_with_the_next(store, monkeypatch):
    monkeypatch.setattr(attention, "_SURVEY_SECONDS", -1)
    monkeypatch.setattr(attention, "_REST", 0)
    for node in range(3):
        add(store, node, 0, 1000 - node)
    survey, progress = attention.Survey(store.path), []
    for _ in range(3):
        survey.update()
        progress.append((survey.counts()["unchecked"], survey.chosen("late", "id")))
    assert progress == [(2, [2]), (1, [1, 2]), (0, [0, 1, 2])]
