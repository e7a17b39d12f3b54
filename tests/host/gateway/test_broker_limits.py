# SPDX-License-Identifier: Apache-2.0
"""MQTT, against a Mosquitto with each of its limits set."""

import json
import re
import signal
import time
from contextlib import contextmanager

import psutil
import pytest

from scripts.emulators.processes import free_port, mosquitto, ntru, subscriber, wait_for
from tests.host.gateway.support import bridge, line, query

VERSIONS = pytest.mark.parametrize("version", ["5", pytest.param("3.1.1", marks=pytest.mark.full)])


class Broker:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = ("--mqtt", f"mqtt://127.0.0.1:{self.port}")

    def allow(self, *rules):
        """The access list. The subscriber has a user of its own."""
        topics = "".join(f"topic {rule}\n" for rule in rules)
        (self.folder / "acl").write_text(f"{topics}user listener\ntopic read #\n")
        return f"acl_file {self.folder}/acl"

    @contextmanager
    def running(self, limits="", topic="+/+/reading"):
        with (
            mosquitto(self.folder, self.port, f"allow_anonymous true\n{limits}"),
            subscriber(self.port, topic, lambda it: it.username_pw_set("listener")) as messages,
        ):
            yield messages


@pytest.fixture
def broker(tmp_path):
    return Broker(tmp_path)


def fleet(nodes, numbers):
    return [line(seq, node=node) for seq in numbers for node in nodes]


def arrived(messages, count):
    wait_for("the readings", lambda: len(messages) >= count)
    return [(it["node"], it["seq"]) for it in (json.loads(each.payload) for each in messages)]


@VERSIONS
@pytest.mark.parametrize(
    "limits",
    [
        pytest.param("retain_available false", marks=pytest.mark.full),
        pytest.param("max_qos 0", marks=pytest.mark.full),
        "retain_available false\nmax_qos 0",
        pytest.param("max_inflight_messages 1", marks=pytest.mark.full),
        pytest.param("max_packet_size 400", marks=pytest.mark.full),
        pytest.param("max_topic_alias 0\nmax_keepalive 60", marks=pytest.mark.full),
    ],
)
def test_a_limit_is_honoured(tmp_path, broker, version, limits):
    options = (*broker.url, "--mqtt-version", version, "--home-assistant")
    with broker.running(limits) as messages:
        assert bridge(tmp_path, fleet([1, 2], range(30)), *options) == 0
        assert arrived(messages, 60) == [(node, seq) for seq in range(30) for node in (1, 2)]


@VERSIONS
@pytest.mark.parametrize("limits", ["", pytest.param("max_qos 0", marks=pytest.mark.full)])
def test_a_refused_node_is_named_and_kept_and_holds_up_no_other(
    tmp_path, broker, version, limits, capsys
):
    options = (*broker.url, "--mqtt-version", version)
    rules = broker.allow("readwrite ntru/#", "deny ntru/2/reading")
    with broker.running(f"{rules}\n{limits}") as messages:
        assert bridge(tmp_path, fleet([1, 2, 3], range(200)), *options) == 1
        assert arrived(messages, 400) == [(node, seq) for seq in range(200) for node in (1, 3)]
    warnings = capsys.readouterr().err
    assert warnings.count("refuses ntru/2/reading") == 1 and "lacks 200 readings" in warnings

    assert bridge(tmp_path, [], "--keep", 0) == 0
    counts = query(tmp_path / "bridge.db", "SELECT node, count(*) FROM readings GROUP BY node")
    assert counts == [(1, 1), (2, 200), (3, 1)]
    with broker.running(limits) as messages:
        assert bridge(tmp_path, fleet([2], [200]), *options) == 0
        assert arrived(messages, 201) == [(2, seq) for seq in range(201)]


@pytest.mark.full
@VERSIONS
def test_a_refusal_among_many_topics_is_found(tmp_path, broker, version, capsys):
    options = (*broker.url, "--mqtt-version", version, "--home-assistant")
    denied = ("deny ntru/350/reading", "deny homeassistant/sensor/ntru_300/#")
    with broker.running(broker.allow("readwrite #", *denied)) as messages:
        assert bridge(tmp_path, fleet(range(400), range(2)), *options) == 1
        wanted = {(node, seq) for node in range(400) for seq in range(2) if node != 350}
        wait_for("the readings", lambda: set(arrived(messages, 0)) == wanted)
    named = {
        it.split(" refuses ")[1] for it in capsys.readouterr().err.split("\n") if "refuses" in it
    }
    assert named and all("/350/" in it or "_300/" in it for it in named)


@pytest.mark.full
@VERSIONS
def test_refused_readings_follow_once_they_are_allowed(tmp_path, broker, version):
    (tmp_path / "log").write_text("".join(each + "\n" for each in fleet([1, 2], range(300))))
    options = ("--follow", "--db", tmp_path / "db", *broker.url, "--mqtt-version", version)
    with (
        broker.running(broker.allow("readwrite ntru/#", "deny ntru/2/#")) as messages,
        ntru("bridge", tmp_path / "log", *options) as running,
    ):
        arrived(messages, 300)
        broker.allow("readwrite ntru/#")
        config = str(tmp_path / "mosquitto.conf")
        (own,) = (it for it in psutil.Process().children(True) if config in it.cmdline())
        own.send_signal(signal.SIGHUP)
        running.wait_for_line("has the readings of node 2")
        assert arrived(messages, 600) == [(node, seq) for node in (1, 2) for seq in range(300)]


@VERSIONS
def test_a_refused_status_stops_nothing_and_every_topic_can_be_moved(
    tmp_path, broker, version, capsys
):
    options = (*broker.url, "--mqtt-version", version, "--mqtt-topic", "mine/{node}/reading")
    options += ("--home-assistant", "mine/ha", "--home-assistant-birth", "mine/birth")
    options += ("--mqtt-state-topic", "mine/{node}/state")
    with broker.running(broker.allow("readwrite mine/#"), "#") as messages:

        def availability():
            configs = [it.payload for it in messages if it.topic.endswith("/config")]
            return configs and [it["topic"] for it in json.loads(configs[-1])["availability"]]

        assert bridge(tmp_path, fleet([1], range(3)), *options) == 0
        assert "refuses ntru/gateway/" in capsys.readouterr().err
        wait_for("a discovery without it", lambda: len(availability()) == 1)
        assert bridge(tmp_path, [line(3)], *options, "--mqtt-status-topic", "mine/status") == 0
        assert "refuses" not in capsys.readouterr().err
        wait_for("a discovery with it", lambda: "mine/status" in availability())
        wait_for("the will", lambda: messages[-1].payload == b"offline")
    readings = [it for it in messages if it.topic == "mine/1/reading"]
    assert arrived(readings, 4) == [(1, seq) for seq in range(4)]


@pytest.mark.full
def test_with_no_way_to_confirm_them_readings_are_sent_and_kept(tmp_path, broker, capsys):
    options = (*broker.url, "--mqtt-version", "3.1.1")
    with broker.running(broker.allow("write ntru/#")) as messages:
        assert bridge(tmp_path, fleet([1], range(50)), *options) == 1
        wait_for("the readings", lambda: len(set(arrived(messages, 0))) == 50)
    warnings = capsys.readouterr().err
    assert "let the gateway read the topic" in warnings and "lacks 50 readings" in warnings


@pytest.mark.parametrize(
    ("version", "limits", "words"),
    [
        ("5", "max_packet_size 500", "the maximum packet size is 500"),
        ("5", "message_size_limit 500", "size|large"),
        ("3.1.1", "max_packet_size 500", "a limit of size"),
        pytest.param("3.1.1", "message_size_limit 500", "size|back", marks=pytest.mark.full),
    ],
)
def test_a_reading_that_is_too_large_waits_alone(tmp_path, broker, version, limits, words, capsys):
    options = (*broker.url, "--mqtt-version", version)
    lines = [line(0), line(1, {"n": "note", "vs": "x" * 600}), line(2), line(3)]
    with broker.running(limits) as messages:
        assert bridge(tmp_path, lines, *options) == 1
        wait_for("the others", lambda: {*arrived(messages, 0)} == {(1, 0), (1, 2), (1, 3)})
    assert re.search(f"refuses ntru/1/reading: .*({words})", capsys.readouterr().err)
    with broker.running() as messages:
        assert bridge(tmp_path, [], *options) == 0
        assert (1, 1) in arrived(messages, 1)


def test_the_largest_packet_that_is_allowed_is_sent(tmp_path, broker):
    with broker.running() as messages:
        assert bridge(tmp_path, [line(0)], *broker.url) == 0
        arrived(messages, 1)
    # Type, length, the topic with its length, the packet's id, and no properties.
    size = 1 + 2 + 2 + len(messages[0].topic) + 2 + 1 + len(messages[0].payload)
    for seq, limit, code in ((1, size, 0), (2, size - 1, 1)):
        with broker.running(f"max_packet_size {limit}"):
            assert bridge(tmp_path, [line(seq)], *broker.url) == code


@pytest.mark.full
def test_an_idle_connection_keeps_to_the_brokers_keep_alive(tmp_path, broker):
    (tmp_path / "log").touch()
    with (
        broker.running("max_keepalive 10", "ntru/gateway/#") as messages,
        ntru("bridge", tmp_path / "log", "--follow", "--db", tmp_path / "db", *broker.url),
    ):
        wait_for("its status", lambda: messages)
        time.sleep(23)
        assert [it.payload for it in messages] == [b"online"]
