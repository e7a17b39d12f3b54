# SPDX-License-Identifier: Apache-2.0
"""Discovery: what a broker retains of it, and under --full what Home Assistant itself shows."""

import json
import re
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from ntru.fleet import enrolment
from ntru.gateway.outputs import entities
from ntru.gateway.outputs.presence import Presence
from ntru.gateway.reader import Reading
from scripts.emulators.processes import free_port, mosquitto, ntru, subscriber, wait_for
from scripts.env import Unavailable, home_assistant
from tests.host.gateway import support
from tests.host.gateway.support import bridge, line

OPEN = "allow_anonymous true\n"


@pytest.fixture
def port():
    return free_port()


def options(port):
    return ("--mqtt", f"mqtt://127.0.0.1:{port}", "--home-assistant")


def aged(age, seq, *records, node=1):
    return line(seq, *records, node=node).replace('"u":"s","v":2}', f'"u":"s","v":{age}}}', 1)


def number(value, name="t", unit="Cel"):
    return {"n": name, "u": unit, "v": value}


def test_every_value_is_announced_and_retained(tmp_path, port):
    name = 'the "shed" {{ 1 }}'
    (tmp_path / "names").write_bytes(enrolment.dump([enrolment.Enrolment(1, name, bytes(32))]))
    records = [{"n": "door/open", "vb": True}, {"n": "door.open", "vs": "{{ ajar }}"}]
    lines = [line(0, number(20), *records), line(1, number(21.5)), line(2, number(40, unit="%RH"))]
    with mosquitto(tmp_path, port):
        with subscriber(port) as live:
            assert bridge(tmp_path, lines, *options(port), "--names", tmp_path / "names") == 0
            wait_for("the will", lambda: live and live[-1].payload == b"offline")
        with subscriber(port) as retained:
            wait_for("what is retained", lambda: len(retained) == len({it.topic for it in live}))

    payloads = {it.topic: it.payload.decode() for it in retained}
    configs = {topic: json.loads(it) for topic, it in payloads.items() if topic.endswith("/config")}
    assert len({it["unique_id"] for it in configs.values()}) == 4
    assert json.loads(payloads["ntru/1/reading"])["seq"] == 2
    states = []
    for topic, config in sorted(configs.items()):
        assert re.fullmatch(r"homeassistant/(binary_)?sensor/[\w-]+/[\w-]+/config", topic, re.ASCII)
        assert config["device"] == {"identifiers": ["ntru_1"], "name": name}
        assert [payloads[it["topic"]] for it in config["availability"]] == ["online", "offline"]
        states.append((payloads[config["state_topic"]], config.get("unit_of_measurement")))
    assert states == [("ON", None), ("{{ ajar }}", None), ("40", "%"), ("21.5", "°C")]


@pytest.mark.parametrize(
    ("name", "value", "unit", "wanted"),
    [
        ("energy_import", 12.5, "kWh", ("12.5", "kWh", "energy", "total_increasing", None)),
        ("energy_import", 9, "J", ("9", "J", "energy", "total_increasing", None)),
        ("energy_net", 9, "Wh", ("9", "Wh", "energy", "total", None)),
        ("energy_transmit", 0.5, "J", ("0.5", "J", None, "measurement", "diagnostic")),
        ("cycles_washed", 3, None, ("3", None, None, "measurement", None)),
        ("flow:sum", 3, "m", ("3", "m", "distance", "total", None)),
        ("push:sum", 3, "m/s", ("3", "m/s", None, "total", None)),
        ("water", 3, "m3", ("3", "m³", "water", "total_increasing", None)),
        ("room_co2", 400, "ppm", ("400", "ppm", "carbon_dioxide", "measurement", None)),
        ("soil", 0.07, "S/m", ("0.7", "mS/cm", "conductivity", "measurement", None)),
    ],
)
def test_a_value_gets_its_classes(name, value, unit, wanted):
    entity = entities.describe(name, value, unit)
    keys = ("unit_of_measurement", "device_class", "state_class", "entity_category")
    assert (entity.state, *map(entity.traits.get, keys)) == wanted


def heard(*times):
    """From the times of measuring and of arrival."""
    presence = Presence(None)
    for seq, (measured, received) in enumerate(times):
        presence.take(Reading(seq, 1, "", 1, seq, received, measured, []))
    return presence


@pytest.mark.parametrize(
    ("times", "alive", "dead"),
    [
        ([(0, 0)], 3500, 3700),
        ([(0, 0), (60, 60)], 240, 260),
        ([(0, 0), (2, 2), (7202, 7202), (7204, 7204)], 25000, 30000),
        ([(9000, 9000)], 9000, 0),
    ],
)
def test_silence_is_judged_by_the_nodes_own_pace(times, alive, dead):
    assert heard(*times).is_alive(alive) and not heard(*times).is_alive(dead)


def test_a_backlog_is_told_from_a_node_that_is_always_slow():
    assert heard((0, 600), (60, 600), (120, 601)).is_catching_up(602)
    assert heard((0, 0), (None, 5)).is_catching_up(100)
    assert not heard((0, 600), (599, 600)).is_catching_up(600)
    assert not heard((0, 20), (10, 30), (20, 40)).is_catching_up(40)


class Home:
    def __init__(self, folder):
        self._folder = folder

    @property
    def changes(self):
        return [json.loads(it) for it in (self._folder / "changes").read_text().split("\n")[:-1]]

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def states(self, entity):
        return [it["state"] for it in self.changes if it["id"] == f"ntru_{entity}"]

    def shows(self, entity, state):
        def is_shown():
            assert self.child.poll() is None, self.log
            return self.states(entity)[-1:] == [state]

        wait_for(f"{entity} to be {state}", is_shown)
        return [it for it in self.changes if it["id"] == f"ntru_{entity}"][-1]


@pytest.fixture(scope="module")
def home():
    try:
        python = home_assistant.require()
    except Unavailable as error:
        pytest.skip(f"no Home Assistant: {error}")

    @contextmanager
    def started(port):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            out, log = (stack.enter_context(open(folder / it, "w")) for it in ("changes", "log"))
            script = Path(__file__).with_name("home_assistant_core.py")
            command = [python, "-I", script, folder, str(port)]
            running = Home(folder)
            running.child = stack.enter_context(subprocess.Popen(command, stdout=out, stderr=log))
            stack.callback(running.child.kill)
            yield running

    return started


@contextmanager
def following(folder, port, *more):
    """A bridge, and a function that gives it lines."""

    def report(*lines):
        with open(folder / "log", "a") as log:
            log.write("".join(each + "\n" for each in lines))

    report()
    with ntru("bridge", folder / "log", "--follow", "--db", folder / "db", *options(port), *more):
        yield report


@pytest.mark.full
def test_it_shows_the_present_and_only_that(tmp_path, port, home):
    text, door = {"n": "mode", "vs": "{{ eco }}"}, {"n": "door", "vb": True}
    with mosquitto(tmp_path, port), home(port) as seen:
        with following(tmp_path, port) as report:
            report(line(0, number(20), text, door))
            seen.shows("1_mode", "{{ eco }}")
            report(line(1, number(21)))
            seen.shows("1_t", "21")
            assert seen.states("1_mode")[-1] == "{{ eco }}" and seen.states("1_door")[-1] == "on"

            for step, age in enumerate(['"unknown"', 900, 600, 300, 30]):  # a node's backlog
                report(aged(age, 2 + step, number(-1 - step)).replace('"v":"u', '"vs":"u'))
                time.sleep(0.3)
            report(line(7, number(22)))
            seen.shows("1_t", "22")
        seen.shows("1_t", "unavailable")

        with open(tmp_path / "log", "a") as log:  # the gateway's, while the broker was not fed
            log.writelines(line(seq, number(-seq)) + "\n" for seq in range(8, 700))
            log.write(line(700, number(23)) + "\n")
        with following(tmp_path, port):
            seen.shows("1_t", "23")
        shown = {it for it in seen.states("1_t") if it not in ("unavailable", "unknown")}
        assert shown == {"20", "21", "22", "23"}
        assert "" not in seen.states("1_mode")


@pytest.mark.full
def test_a_dead_node_is_unavailable_until_it_is_back(tmp_path, port, home):
    with mosquitto(tmp_path, port), home(port) as seen, following(tmp_path, port) as report:
        report(line(0, number(1), node=2))
        seen.shows("2_t", "1")
        for seq in range(3):
            report(line(seq, number(seq)))
            time.sleep(0.5)
        seen.shows("1_t", "2")
        seen.shows("1_t", "unavailable")
        assert seen.states("2_t")[-1] == "1"
        report(line(3, number(3)))
        seen.shows("1_t", "3")


@pytest.mark.full
def test_a_revoked_node_is_unavailable_and_a_deleted_one_withdrawn(tmp_path, port, home):
    fleet = support.make(tmp_path, nodes=3)
    with mosquitto(tmp_path, port), home(port) as seen:
        with support.gateway(fleet, *support.WHOLE, *options(port)) as running:
            for place in range(3):
                wire = support.Udp(running.udp)
                support.deliver(support.node(fleet, place), wire, support.payload(0))
                seen.shows(f"{place + 1}_temperature", "21.5")
            support.relist(fleet, lambda it: [it[0]._replace(revoked=True), it[2]])
            seen.shows("1_temperature", "unavailable")
            seen.shows("2_temperature", None)
            assert seen.states("3_temperature")[-1] == "21.5"
        seen.shows("3_temperature", "unavailable")
        with support.gateway(fleet, *options(port)):
            seen.shows("3_temperature", "21.5")
            assert seen.states("1_temperature")[-1] == "unavailable"
            assert seen.states("2_temperature")[-1] is None


@pytest.mark.full
@pytest.mark.parametrize("limit", ["", "retain_available false", "max_qos 0"])
def test_entities_come_back_with_no_new_reading(tmp_path, port, home, limit):
    with following(tmp_path, port) as report:
        report(line(0, number(20)))
        with mosquitto(tmp_path, port, OPEN + limit), home(port) as seen:
            seen.shows("1_t", "20")
        with mosquitto(tmp_path, port, OPEN + limit):  # It has forgotten all.
            for _ in range(2):  # With nothing retained, the second has only its birth to go by.
                with home(port) as seen:
                    seen.shows("1_t", "20")


@pytest.mark.full
def test_it_takes_every_unit_with_its_class(tmp_path, port, home):
    cases = [
        (f"v{index}", unit, kind) for index, (unit, kind) in enumerate(entities._CLASS_OF.items())
    ]
    words = {"carbon_dioxide": "co2", "carbon_monoxide": "co", "sound_pressure": "noise"}
    for index, (units, _, kind) in enumerate(entities._BY_NAME):
        word = "stored" if kind.endswith("storage") else words.get(kind, kind)
        cases += [(f"{word}_{index}_{at}", unit, kind) for at, unit in enumerate(units.split())]
    with mosquitto(tmp_path, port), home(port) as seen, following(tmp_path, port) as report:
        report(*(line(0, number(0, *it[:2]), node=node) for node, it in enumerate(cases)))
        report(line(0, number(12.5, "energy_import", "kWh"), node=999))
        meter = seen.shows("999_energy_import", "12.5")
        assert (meter["device_class"], meter["state_class"]) == ("energy", "total_increasing")
        assert meter["category"] is None
        for node, (name, _, kind) in enumerate(cases):
            entity = f"{node}_{name}"
            wait_for(entity, lambda it=entity: {*seen.states(it)} - {"unavailable", "unknown"})
            assert seen.shows(entity, seen.states(entity)[-1])["device_class"] == kind
        assert "sensor" not in seen.log  # It warns of a unit or state class that does not fit.
