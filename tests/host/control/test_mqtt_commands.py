# SPDX-License-Identifier: Apache-2.0
"""--mqtt-commands, against a Mosquitto of the test's own."""

import json

import pytest
from paho.mqtt import publish

from scripts.emulators.processes import free_port, mosquitto, subscriber
from tests.host.control.sites import run, site

READY = "taking commands on ntru/{node}/command"


def send(port, message, node=1, retain=False):
    payload = message if isinstance(message, bytes) else json.dumps(message)
    publish.single(f"ntru/{node}/command", payload, 1, retain, "127.0.0.1", port)


def interval(name, seconds, **more):
    return {"id": name, "set": {"interval": seconds}, **more}


def results(it, messages, count):
    it.until(f"{count} results", lambda: len(messages) >= count)
    taken, messages[:] = [json.loads(each.payload) for each in messages], []
    return taken


@pytest.mark.parametrize("version", ["5", pytest.param("3.1.1", marks=pytest.mark.full)])
def test_a_retained_or_repeated_message_runs_once_through_restarts(tmp_path, version):
    port = free_port()
    options = ("--mqtt", f"mqtt://127.0.0.1:{port}", "--mqtt-version", version, "--mqtt-commands")
    with mosquitto(tmp_path, port), subscriber(port, "ntru/+/result") as messages:
        send(port, interval("stale", 9), retain=True)
        with site(tmp_path, 1, *options) as it:
            assert "old retained message" in results(it, messages, 1)[0]["error"]
            send(port, interval("a1", 2), retain=True)
            assert results(it, messages, 1) == [{"id": "a1", "status": "done"}]

            it.kill_gateway()
            send(port, interval("a2", 1))
            it.start_gateway()
            it.until("a2", lambda: any(b'"a2", "status": "done"' in m.payload for m in messages))
            messages.clear()
            send(port, interval("a1", 2))
            assert results(it, messages, 1) == [{"id": "a1", "status": "done"}]
            assert it.nodes.counts()["intervals_set"] == 2

            # The nodes do not run meanwhile, and so sleep through its time.
            send(port, interval("late", 5, expires=0.01))
            it.nodes.run, running = lambda _: None, it.nodes.run
            assert results(it, messages, 1) == [{"id": "late", "status": "expired"}]
            it.nodes.run = running

            for message, node, cause in (
                (interval("a1", 3), 1, "another command with this id"),
                (interval("b", 3), 2, "knows no node 2"),
                ({"set": {"interval": 3}}, 1, 'needs an "id"'),
                (interval("b", [3]), 1, "must be a number"),
                (interval("b", 3, expires="soon"), 1, "number of seconds"),
                (interval("b", 3, expire=1), 1, 'either "set" or "hex"'),
                (interval("\ud800", 3), 1, "printable"),
                (b"interval=3", 1, "not JSON"),
                (b"[" * 4000, 1, "not JSON"),
                (b"[]", 1, "not a JSON object"),
                (b" " * 5000, 1, "4096 bytes"),
                (b'\xef\xbb\xbf{"id": "c", "set": {"valve": true}}\r\n', 1, "does not know"),
            ):
                send(port, message, node)
                (result,) = results(it, messages, 1)
                assert result["status"] == "failed" and cause in result["error"]
            assert it.nodes.counts()["intervals_set"] == 2


@pytest.mark.full
def test_a_result_waits_for_a_broker_that_is_away(tmp_path):
    port, lasting = (
        free_port(),
        f"allow_anonymous true\npersistence true\npersistence_location {tmp_path}/",
    )
    with site(tmp_path, 1, "--mqtt", f"mqtt://127.0.0.1:{port}", "--mqtt-commands") as it:
        with mosquitto(tmp_path, port, lasting):
            it.gateway.wait_for_line(READY)
            send(port, interval("a1", 1))
            it.nodes.run, running = lambda _: None, it.nodes.run
            it.until_rows("SELECT state FROM commands", [("waiting",)])
        it.nodes.run = running
        it.until_rows("SELECT state, published FROM commands", [("done", 0)])
        it.kill_gateway()
        with mosquitto(tmp_path, port, lasting), subscriber(port, "ntru/+/result") as messages:
            it.start_gateway()
            assert results(it, messages, 1) == [{"id": "a1", "status": "done"}]


def test_it_needs_a_broker_and_a_way_back(tmp_path, capsys):
    (log := tmp_path / "console.log").touch()
    words = ("bridge", log, "--db", tmp_path / "db", "--mqtt-commands")
    assert run(*words) == 2 and "needs --mqtt" in capsys.readouterr().err
    assert run(*words, "--mqtt", "mqtt://127.0.0.1:1") == 2
    assert "needs --key" in capsys.readouterr().err
