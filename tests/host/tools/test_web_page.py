# SPDX-License-Identifier: Apache-2.0
"""The live page in Chromium: with a mouse, a keyboard, and a phone's screen."""

import argparse
import re
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from ntru.gateway import address, web
from ntru.gateway.store import Store
from tests.host.tools.browser import chromium
from tests.host.tools.web_fleet import add, celsius, joules, roll_out, unlist

MARKUP = '<img src=x onerror="document.title=1"><script>alert(1)</script>&amp;'


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "gateway.db") as opened:
        yield opened


@pytest.fixture(scope="module")
def page():
    with chromium() as opened:
        yield opened


@pytest.fixture
def fleet(store):
    """The address of 45 nodes. 40 is late, 41 low on battery, 42 revoked and 43 removed."""
    now = time.time()
    with store.transaction():
        for node in range(1, 46):
            store.set_node(node, f"Bed {node}", revoked=node == 42)
            charge = {"n": "battery", "u": "%EL", "v": 5 if node == 41 else 90}
            for seq in range(3):
                silence = 86_400 if node in (40, 42, 43) else 0
                add(store, node, seq, now - silence + 3600 * (seq - 2), celsius(seq), charge)
    unlist(store, 43)
    with web.serve(store.path, "127.0.0.1", 0) as url:
        yield url


def test_the_page_shows_a_fleet_and_follows_it(store, page):
    asked, complaints = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    with web.serve(store.path, "127.0.0.1", 0, argparse.Namespace(sleep_ua=5)) as url:
        page.goto(url)
        expect(page.locator("#welcome")).to_contain_text("No node is enrolled.")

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
            odd += costs
            add(store, 2, 0, start, *odd)
            add(store, 2, 1, start, *odd)

        roof = ["Roof 1", "2 h ago, late", "25.5 °C", "", "3", "1 (25%)", "2", "888 days"]
        roof += ["\N{EN DASH}", "0"]
        expect(page.locator('[data-node="1"] td')).to_have_text(roof)
        expect(page.locator('[data-node="3"]')).to_contain_text("node 3never, revoked")
        expect(page.locator("#totals dd")).to_have_text(["3", "5", "1 (17%)", "7"])
        expect(page.locator("#rejects p")).to_contain_text("7 in all: 2 in the nodes' rows, and 5 ")
        expect(page.locator("#rejects tr").last).to_contain_text("unknown node5From a node that")
        energy = ["seal100 µJ144 mJ", "transmit900 µJ1.3 J", "idle\N{EN DASH}1.3 J"]
        expect(page.locator("#energy tr:has(td)")).to_have_text(energy)
        lines = [each.get_attribute("points") for each in page.locator(".chart polyline").all()]
        assert lines == ["0.0,140.0 333.3,0.0", "1000.0,63.0 1000.0,63.0"]

        page.click('[data-node="1"] a')
        add(store, 1, 4, time.time(), celsius(-3.2))
        expect(page.locator("figcaption")).to_contain_text("temperature -3.2 °C")
        expect(page.locator('[data-node="1"] td').nth(1)).to_contain_text("s ago")

        page.click('[data-node="2"] a')
        expect(page.locator("#chosen h2")).to_have_text(MARKUP)
        expect(page.locator("figcaption").first).to_contain_text(f"note {MARKUP} {MARKUP}")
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
        expect(page.locator("#empty")).to_be_visible()


@pytest.mark.full
def test_what_needs_attention_is_counted_and_comes_first(fleet, page):
    page.goto(fleet)
    counts = ["all 44", "late 1", "low battery 1", "out of date 0", "revoked 1", "removed 1"]
    expect(page.locator("#filters button")).to_have_text(counts)
    assert page.locator("#nodes a").all_inner_texts()[:4] == ["Bed 40", "Bed 41", "Bed 42", "Bed 1"]
    page.select_option("#sort", "id")
    expect(page.locator("#nodes a").first).to_have_text("Bed 1")
    page.click("text=low battery 1")
    expect(page.locator("#nodes a")).to_have_text(["Bed 41"])


def test_versions_commands_and_a_rollout(store, fleet, page):
    roll_out(store, MARKUP)
    page.goto(fleet)
    page.press("text=out of date 2", "Enter")
    expect(page.locator("#nodes td:nth-child(9)")).to_have_text(["1.9.0", "1.9.0"])
    expect(page.locator("#nodes td:nth-child(10)")).to_have_text(["2", "0"])
    expect(page.locator("#chosen h2")).to_have_text("Bed 2")
    expect(page.locator("#update")).to_have_text("Update to 1.10.0: receiving, 25%")
    expect(page.locator("#commands li")).to_contain_text([f"{MARKUP}: sent", "b: waiting"])
    expect(page.locator("#versions tr:has(td)")).to_have_text(
        [f"{MARKUP}1.10.01", f"{MARKUP}1.9.02"]
    )
    expect(page.locator(".rollout")).to_contain_text("41% sent · 1 waiting, 1 receiving, 1 done")
    store.execute("UPDATE rollouts SET state = 'stopped', reason = ?", (MARKUP,))
    expect(page.locator(".rollout .bad")).to_have_text(f"stopped: {MARKUP}")
    assert page.locator("body img, body script, form").count() == 0


@pytest.mark.full
def test_the_charts_are_never_those_of_another_node(fleet, page):
    page.goto(f"{fleet}#7")
    expect(page.locator("#chosen h2")).to_have_text("Bed 7")
    page.fill("#search", "bed 33")
    expect(page.locator("#chosen h2")).to_have_text("Bed 33")
    for unknown in ("999", str(2**32 + 7), "seven"):
        page.goto(f"{fleet}#{unknown}")
        expect(page.locator("#chosen")).to_have_text(f"There is no node {unknown}.")


@pytest.mark.full
def test_the_keyboard_and_paging(fleet, page):
    page.goto(fleet)
    page.locator("#nodes a").last.focus()
    for _ in range(19):
        page.keyboard.press("Shift+Tab")
        header = page.locator("thead th").first.bounding_box()
        assert page.locator("a:focus").bounding_box()["y"] >= header["y"] + header["height"]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#chosen:focus h2")).to_have_text("Bed 41")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("a:focus")).to_have_text("Bed 41")

    page.locator("#nodes a").last.focus()
    page.press("#next", "Enter")
    expect(page.locator("#place")).to_have_text("2 of 3")
    assert page.evaluate("document.getElementById('list').scrollTop") == 0
    page.reload()
    expect(page.locator("#place")).to_have_text("2 of 3")


@pytest.mark.full
def test_a_selection_outlives_a_refresh(store, fleet, page):
    page.goto(f"{fleet}#1")
    for seq, place in enumerate(("#chosen h2", '[data-node="1"] a'), 3):
        page.locator(place).select_text()
        add(store, 1, seq, time.time(), celsius(30 + seq))
        expect(page.locator("figcaption").first).to_contain_text(f"{30 + seq} °C")
        assert page.evaluate("getSelection().toString()") == "Bed 1"


@pytest.mark.full
def test_a_phone(store, fleet, page):
    store.set_node(4_000_000_000, "Northern_greenhouse_" * 6, revoked=True)
    roll_out(store, "a_board_with_a_long_name/" * 3)
    screen = {"width": 360, "height": 640}
    with page.context.browser.new_context(viewport=screen, has_touch=True, is_mobile=True) as it:
        phone = it.new_page()
        phone.goto(fleet)
        number = phone.locator('[data-node="4000000000"] .id').bounding_box()
        assert number["x"] + number["width"] <= 360
        assert phone.evaluate("document.documentElement.scrollWidth") == 360

        phone.tap("text=out of date 2")
        expect(phone.locator("#commands li")).to_have_count(2)
        assert phone.evaluate("document.documentElement.scrollWidth") == 360
        phone.tap("text=all 45")
        expect(phone.locator("#nodes tr")).to_have_count(20)

        phone.tap('[data-node="41"] td:nth-child(3)')
        expect(phone.locator("#chosen h2")).to_have_text("Bed 41")
        expect(phone.locator(".chart").first).to_be_in_viewport(ratio=1)
        assert phone.locator(".chart text").first.bounding_box()["height"] >= 12

        phone.tap("#back")
        expect(phone.locator('[data-node="41"]')).to_be_in_viewport()
        before, touch = phone.evaluate("scrollY"), it.new_cdp_session(phone)
        for kind, y in (("Start", 500), ("Move", 400), ("Move", 300), ("End", None)):
            points = [{"x": 180, "y": y}] if y else []
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        phone.wait_for_function("before => scrollY > before", arg=before)
        assert phone.url.endswith("#41")


@pytest.mark.full
def test_before_any_reading_it_says_where_it_listens(store, page):
    store.set_node(1, "Roof")
    options = argparse.Namespace(udp=[address.parse("7000")], serial=["/dev/ttyUSB0"])
    with web.serve(store.path, "127.0.0.1", 0, options) as url:
        page.goto(url)
        expect(page.locator("#welcome")).to_contain_text("from UDP 127.0.0.1:7000, /dev/ttyUSB0.")
        expect(page.locator("#status")).to_have_text("Waiting for a reading")
        expect(page.locator("#chosen")).to_be_hidden()


@pytest.mark.full
def test_a_backlog_shows_its_age_and_ages_go_on_without_the_gateway(store, page):
    add(store, 1, 0, time.time(), celsius(4), age=1200)
    with page.context.browser.new_context() as context:
        own = context.new_page()
        own.clock.install()
        with web.serve(store.path, "127.0.0.1", 0) as url:
            own.goto(url)
            cells = own.locator("#nodes td")
            expect(cells.nth(2)).to_have_text(re.compile(r"4 °C \(measured 2\d min ago\)"))
            expect(own.locator(".chart text").last).to_have_text(re.compile(r"\d{4}"))
        own.clock.fast_forward("05:00:00")
        expect(own.locator("#status")).to_contain_text("Not live: the gateway does not answer.")
        expect(cells.nth(1)).to_have_text("5 h ago")
