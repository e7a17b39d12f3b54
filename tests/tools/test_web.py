# SPDX-License-Identifier: Apache-2.0
"""The live page: its figures, its server, and what a browser makes of it."""

import argparse
import http.client
import json
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from ntru.gateway import web
from ntru.gateway.store import Store
from ntru.gateway.web import battery
from tests.tools.browser import chromium

MARKUP = '<img src=x onerror="document.title=1"><script>alert(1)</script>&amp;'


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "gateway.db") as opened:
        yield opened


@pytest.fixture(scope="module")
def page():
    with chromium() as opened:
        yield opened


def add(store, node, seq, now, *records, boot=1, age=0):
    pack = [{"bn": f"node-{node}:", "n": "boot", "v": boot}, {"n": "seq", "v": seq}]
    pack += [{"n": "age", "vs" if age == "unknown" else "v": age}, *records]
    store.add_lines([json.dumps(pack)], now)


def joules(name, value):
    return {"n": f"energy_{name}", "u": "J", "v": value}


def celsius(value):
    return {"n": "temperature", "u": "Cel", "v": value}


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
        for query in ("node=x", "node=" + "9" * 30, "page=1.5"):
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


def test_the_page_shows_a_fleet_and_follows_it(store, page):
    asked, complaints = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    with web.serve(store.path, "127.0.0.1", 0, argparse.Namespace(sleep_ua=5)) as url:
        page.goto(url)
        expect(page.locator("#empty")).to_have_text("No nodes yet.")

        start = time.time() - 7200
        with store.transaction():
            for node, name in {1: "Roof", 2: MARKUP, 3: ""}.items():
                store.set_node(node, name, revoked=node == 3)
            store.count_rejects({"replayed": 2, "unknown_node": 5})
            store.count_node_rejects(1, 2)
            costs = joules("estimate", 0.0001), joules("transmit", 0.0009)
            for seq, value in {0: 20, 1: 30, 3: 25.5}.items():
                add(store, 1, seq, start + 60 * seq, celsius(value), *costs)
            odd = [{"n": "note", "vs": MARKUP, "u": MARKUP}, {"n": "cost_source", "vs": MARKUP}]
            odd += [{"n": "huge", "v": 1.7e308}, {"n": "flat", "v": 0}, {"n": "open", "vb": True}]
            add(store, 2, 0, start, *odd)
            add(store, 2, 1, start, *odd)

        roof = ["Roof 1", "2 h ago, late", "25.5 °C", "", "3", "1 (25%)", "2", "888 days"]
        expect(page.locator('[data-node="1"] td')).to_have_text(roof)
        expect(page.locator('[data-node="3"]')).to_contain_text("node 3never, revoked")
        expect(page.locator("#totals dd")).to_have_text(["3", "5", "1 (17%)", "7"])
        expect(page.locator("#causes")).to_have_text("Rejects: replayed 2 · unknown node 5")
        energy = ["seal100 µJ144 mJ", "transmit900 µJ1.3 J", "idle\N{EN DASH}1.3 J"]
        expect(page.locator("#energy tr:has(td)")).to_have_text(energy)
        points = page.locator(".chart polyline").get_attribute("points")
        assert points == "52.0,150.0 212.0,10.0 532.0,73.0"

        add(store, 1, 4, time.time(), celsius(-3.2))
        expect(page.locator("figcaption")).to_have_text("temperature -3.2 °C")
        expect(page.locator('[data-node="1"] td').nth(1)).to_contain_text("s ago")

        page.click('[data-node="2"] a')
        expect(page.locator("h2")).to_have_text(MARKUP)
        expect(page.locator("figcaption").first).to_have_text(f"note {MARKUP} {MARKUP}")
        expect(page.locator("#chosen")).to_contain_text(f"come from: {MARKUP}")
        assert page.locator("body img, body script").count() == 0
        assert (page.title(), complaints) == ("ntru fleet", [])
        assert all(each.startswith(url) for each in asked)

    expect(page.locator("#status")).to_contain_text("Not live")
    with web.serve(store.path, "127.0.0.1", urlsplit(url).port):
        expect(page.locator("#status")).to_have_text("Live")


def test_a_large_fleet_is_paged_and_searched(store, page):
    with store.transaction():
        for node in range(10_000):
            store.set_node(node, f"Shelf {node % 100}/{node // 100}")
    with web.serve(store.path, "127.0.0.1", 0) as url:
        page.goto(url)
        page.click("#next")
        expect(page.locator("#place")).to_have_text("2 of 500")
        expect(page.locator("#nodes a").first).to_have_text("Shelf 20/0")
        page.fill("#search", "shelf 7/42")
        expect(page.locator("#nodes a")).to_have_text(["Shelf 7/42"])
        page.fill("#search", MARKUP)
        expect(page.locator("#empty")).to_have_text("No node matches.")
