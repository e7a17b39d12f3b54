# SPDX-License-Identifier: Apache-2.0
"""A gateway as its operator sees it: health, metrics, states on MQTT, and `ntru status`."""

import json
import subprocess
import time
from contextlib import ExitStack

import pytest
from prometheus_client.parser import text_string_to_metric_families

from ntru import cli, console
from ntru.gateway import health, web
from ntru.gateway.folder import STORE
from ntru.gateway.store import Store
from scripts.emulators.processes import free_port, mosquitto, ntru, subscriber, wait_for
from scripts.env import debian
from tests.host.gateway import support
from tests.host.gateway.support import WHOLE, Udp, deliver, gateway, make, payload
from tests.host.tools.test_web import get
from tests.host.tools.web_fleet import add, roll_out

STATES = "ntru/+/state"


@pytest.fixture
def folder(tmp_path):
    """Node 2 has been silent for a day, 3 is revoked, and 1 and 4 have not been heard."""
    made = make(tmp_path, 4)
    support.relist(made, lambda nodes: [it._replace(revoked=it.node == 3) for it in nodes])
    with Store(made / STORE) as store:
        for seq in range(3):
            add(store, 2, seq, time.time() - 86_400 + 600 * seq)
    return made


def latest(messages):
    return {int(it.topic.split("/")[1]): it.payload.decode() for it in list(messages)}


def samples(url):
    families = text_string_to_metric_families(get(url, "/metrics")[1].decode())
    return {(it.name, *it.labels.values()): it.value for each in families for it in each.samples}


def test_health_and_metrics_through_an_outage_of_the_broker(folder, tmp_path):
    port = free_port()
    broker = f"MQTT broker 127.0.0.1:{port}"
    with gateway(folder, *WHOLE, "--web", 0, "--mqtt", f"mqtt://127.0.0.1:{port}") as running:
        url = running.ready["web"]
        deliver(support.node(folder), Udp(running.udp), payload(0), payload(3))
        running.wait_for_line("its readings wait in the store")
        status, body = get(url, "/healthz")
        assert (status, json.loads(body)["status"]) == (200, "ok")
        assert "refused" in json.loads(body)["outputs"][broker]
        found = samples(url)
        expected = {
            ("ntru_healthy",): 1,
            ("ntru_readings_total",): 5,
            ("ntru_lost_total",): 2,
            ("ntru_sessions_total",): 1,
            ("ntru_enrolled_nodes",): 4,
            **{("ntru_nodes", state): 1 for state in ("online", "late", "revoked")},
            ("ntru_output_up", broker): 0,
            ("ntru_output_lag_seconds", broker): pytest.approx(86_400, abs=600),
        }
        assert {key: found[key] for key in expected} == expected
        with mosquitto(tmp_path, port):
            running.wait_for_line("works again")
            found = samples(url)
        assert (found["ntru_output_up", broker], found["ntru_output_lag_seconds", broker]) == (1, 0)


def test_a_loop_that_stands_still_is_ill(folder, monkeypatch):
    watched = health.Health([])
    with web.serve(folder / STORE, "127.0.0.1", 0, health=watched) as url:
        assert get(url, "/healthz") == (503, b'{"status": "starting", "outputs": {}}')
        watched.beat()
        assert get(url, "/healthz")[0] == 200
        monkeypatch.setattr(health, "_STALLED_SECONDS", 0)
        assert get(url, "/healthz") == (503, b'{"status": "stalled", "outputs": {}}')
        assert samples(url)["ntru_healthy",] == 0


@pytest.mark.full
def test_promtool_accepts_the_metrics(folder, tmp_path):
    debian.require("prometheus")
    with gateway(folder, "--web", 0, "--jsonl", tmp_path / 'a "b"\\\n.jsonl') as running:
        (wire := Udp(running.udp)).send(bytes(40))
        wait_for("the reject", lambda: b"{cause=" in get(running.ready["web"], "/metrics")[1])
        text = get(running.ready["web"], "/metrics")[1]
        wire.socket.close()
    checked = subprocess.run(["promtool", "check", "metrics"], input=text, capture_output=True)
    assert (checked.returncode, checked.stdout + checked.stderr) == (0, b"")


def test_each_nodes_state_is_retained_and_follows_it(folder, tmp_path):
    port = free_port()
    words = (*WHOLE, "--mqtt", f"mqtt://127.0.0.1:{port}")
    with ExitStack() as broker, gateway(folder, *words) as running:
        broker.enter_context(mosquitto(tmp_path, port))
        with subscriber(port, STATES) as heard:
            deliver(support.node(folder), Udp(running.udp), payload(0))
            wait_for("states", lambda: latest(heard) == {1: "online", 2: "late", 3: "revoked"})
            deliver(support.node(folder, 1), Udp(running.udp), payload(3))
            support.relist(folder, lambda it: [it[0]._replace(revoked=True), it[1], it[3]])
            wait_for("changes", lambda: latest(heard) == {1: "revoked", 2: "online", 3: ""})
        assert len(heard) == 6
        broker.close()  # The next one has retained nothing.
        with mosquitto(tmp_path, port):
            with subscriber(port, STATES) as heard:
                wait_for("repeats", lambda: latest(heard) == {1: "revoked", 2: "online"})
            with subscriber(port, STATES) as heard:
                wait_for("what is retained", lambda: len(heard) == 2)
            assert all(it.retain for it in heard)


@pytest.mark.full
def test_a_node_that_falls_silent_becomes_late(tmp_path):
    folder, port = make(tmp_path), free_port()
    with (
        mosquitto(tmp_path, port),
        subscriber(port, "site/+/1") as heard,
        gateway(
            folder, f"--mqtt=mqtt://127.0.0.1:{port}", "--mqtt-state-topic=site/{gateway}/{node}"
        ) as running,
    ):
        words = ["simulate", str(folder), f"--udp={running.udp}", "--readings=4", "--interval=0.5"]
        assert cli.main(words) == 0
        wait_for("the silence", lambda: len(heard) == 2)
    assert [it.payload for it in heard] == [b"online", b"late"]


def test_refused_states_hold_up_no_reading_and_no_other_state(tmp_path):
    port, log = free_port(), tmp_path / "log"
    (tmp_path / "acl").write_text("topic readwrite ntru/#\ntopic deny ntru/1/state\n")
    log.write_text("".join(support.line(0, node=node) + "\n" for node in (1, 2, 3)))
    words = ("bridge", log, "--follow", "--db", tmp_path / "db", f"--mqtt=mqtt://127.0.0.1:{port}")
    with (
        mosquitto(tmp_path, port, f"allow_anonymous true\nacl_file {tmp_path}/acl"),
        subscriber(port, "ntru/+/+") as heard,
        ntru(*words) as running,
    ):
        assert "--mqtt-state-topic" in running.wait_for_line("refuses ntru/1/state")
        wait_for("the rest", lambda: len(heard) == 5)
    expected = [f"ntru/{it}/reading" for it in (1, 2, 3)] + ["ntru/2/state", "ntru/3/state"]
    assert [it.topic for it in heard] == expected


def test_status_lists_the_fleet(folder, capsys, monkeypatch):
    monkeypatch.setattr(console, "as_json", False)
    with Store(folder / STORE) as store:
        for node, name in {1: "Roof", 2: "a\nb\x1b[2J", 3: "", 4: "Shed"}.items():
            store.set_node(node, name, revoked=node == 3)
        add(store, 1, 0, time.time())
        roll_out(store, "board")
        assert cli.main(["status", str(folder)]) == 0
    _, *rows, summary = capsys.readouterr().out.splitlines()
    cells = [[it.strip() for it in row.split("  ") if it] for row in rows]
    assert [row[:2] for row in cells] == [
        ["2", "late, out of date"],
        ["3", "revoked"],
        ["1", "online"],
        ["4", "never heard"],
    ]
    assert cells[0][3:] == ["3", "0", "1.9.0", "2", "a\\nb\\x1b[2J"]
    assert summary == "4 nodes, 1 online, 1 late, 1 out of date, 1 revoked"
    assert cli.main(["status", str(folder / STORE), "--show", "late", "--json"]) == 0
    assert [it["id"] for it in json.loads(capsys.readouterr().out)["nodes"]] == [2]
    assert cli.main(["status", str(folder.parent)]) == 1
    assert "there is no store" in capsys.readouterr().err
