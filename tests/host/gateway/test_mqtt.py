# SPDX-License-Identifier: Apache-2.0
"""MQTT, against a Mosquitto of the test's own on loopback."""

import argparse
import json
import subprocess
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from urllib.parse import unquote

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from bench.gateway import measure
from ntru import console
from ntru.fleet import enrolment
from ntru.gateway.outputs import broker as broker_options
from ntru.gateway.service import Service
from ntru.gateway.store import Mark, Store
from scripts.emulators.processes import free_port, mosquitto, ntru, subscriber, wait_for
from tests.host.gateway import support
from tests.host.gateway.support import bridge, line, query

READINGS = "ntru/+/reading"
PASSWORD = "pä ss:word"


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def impatient(monkeypatch):
    """For a bridge that is to give up on its broker."""

    def drain(service, _patience):
        wait_for("trouble", lambda: service._outputs[0].trouble)
        return original(service, 0)

    original = Service.drain
    monkeypatch.setattr(Service, "drain", drain)
    return monkeypatch.undo


def certify(folder, name):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name.from_rfc4514_string(f"CN={name}")
    day, host = timedelta(days=1), x509.IPAddress(ip_address("127.0.0.1"))
    draft = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
    draft = draft.add_extension(x509.SubjectAlternativeName([host]), critical=False)
    (folder / f"{name}.crt").write_bytes(draft.sign(key, SHA256()).public_bytes(Encoding.PEM))
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / f"{name}.key").write_bytes(private)


@pytest.fixture(scope="module")
def secrets(tmp_path_factory):
    """Two self-signed certificates for 127.0.0.1, and the broker's list of passwords."""
    folder = tmp_path_factory.mktemp("tls")
    for name in ("broker", "other"):
        certify(folder, name)
    (folder / "password").write_bytes(f"\ufeff{PASSWORD}\r\n".encode())
    with mosquitto(folder, free_port()):  # which installs mosquitto_passwd
        command = ["mosquitto_passwd", "-c", "-b", "users", "me@home", PASSWORD]
        subprocess.run(command, cwd=folder, check=True)
    return folder


def tls(secrets):
    return f"certfile {secrets}/broker.crt\nkeyfile {secrets}/broker.key\n"


def sequence(messages):
    return [json.loads(message.payload)["seq"] for message in messages]


@pytest.mark.parametrize("version", ["5", "3.1.1"])
def test_readings_arrive_in_order_at_qos_1_and_once(tmp_path, port, version):
    options = ("--mqtt", f"mqtt://127.0.0.1:{port}", "--mqtt-version", version)
    with mosquitto(tmp_path, port), subscriber(port, READINGS) as messages:
        assert bridge(tmp_path, map(line, range(300)), *options) == 0
        assert bridge(tmp_path, [line(300)], *options) == 0
        wait_for("the readings", lambda: len(messages) > 300)
    assert sequence(messages) == list(range(301))
    assert {(it.topic, it.qos) for it in messages} == {("ntru/1/reading", 1)}


def test_it_catches_up_after_an_outage_and_a_kill(tmp_path, port):
    def report(numbers):
        with log.open("a") as file:
            file.writelines(line(seq) + "\n" for seq in numbers)
        wait_for(
            "the store", lambda: query(store, "SELECT max(seq) FROM readings") == [(numbers[-1],)]
        )

    log, store = tmp_path / "console.log", tmp_path / "db"
    log.touch()
    settings = f"allow_anonymous true\npersistence true\npersistence_location {tmp_path}/"
    arguments = ("bridge", log, "--follow", "--db", store, "--mqtt", f"mqtt://127.0.0.1:{port}")
    with ExitStack() as stack:
        broker = stack.enter_context(ExitStack())
        broker.enter_context(mosquitto(tmp_path, port, settings))
        messages = stack.enter_context(subscriber(port, READINGS))
        with ntru(*arguments) as running:
            report(range(10))
            wait_for("the first readings", lambda: len(messages) == 10)
            broker.close()
            report(range(10, 200))
            running.wait_for_line("its readings wait in the store")
            with mosquitto(tmp_path, port, settings):
                wait_for("the catch-up", lambda: 199 in sequence(messages))
                running.wait_for_line("works again")
            report(range(200, 250))
        with mosquitto(tmp_path, port, settings), ntru(*arguments):
            wait_for("the catch-up", lambda: 249 in sequence(messages))
    assert list(dict.fromkeys(sequence(messages))) == list(range(250))


def test_tls_and_a_password(tmp_path, port, secrets, impatient, capsys, monkeypatch):
    def prepare(client):
        client.tls_set(str(secrets / "broker.crt"))
        client.username_pw_set("me@home", PASSWORD)

    def refusal(host, *options):
        assert (
            bridge(tmp_path, [line(0)], "--mqtt", f"mqtts://me%40home@{host}:{port}", *options) == 1
        )
        return capsys.readouterr().err

    trust = ("--mqtt-ca", secrets / "broker.crt")
    password = ("--mqtt-password-file", secrets / "password")
    settings = f"{tls(secrets)}password_file {secrets}/users"
    with mosquitto(tmp_path, port, settings), subscriber(port, READINGS, prepare) as messages:
        monkeypatch.setenv("NTRU_MQTT_PASSWORD", "wrong")
        assert "Not authorized" in refusal("127.0.0.1", *trust)
        assert "certificate verify failed" in refusal("127.0.0.1", *password)
        assert "Hostname mismatch" in refusal("localhost", *trust, *password)
        impatient()
        url = f"mqtts://me%40home@127.0.0.1:{port}"
        assert bridge(tmp_path, [], "--mqtt", url, *trust, *password) == 0
        assert sequence(wait_for("the reading", lambda: messages)) == [0]


def test_a_client_certificate(tmp_path, port, secrets, impatient):
    settings = f"{tls(secrets)}cafile {secrets}/other.crt\nrequire_certificate true"
    options = ("--mqtt", f"mqtts://127.0.0.1:{port}", "--mqtt-ca", secrets / "broker.crt")
    with mosquitto(tmp_path, port, f"{settings}\nuse_identity_as_username true"):
        assert bridge(tmp_path, [line(0)], *options) == 1
        impatient()
        own = ("--mqtt-cert", secrets / "other.crt", "--mqtt-key", secrets / "other.key")
        assert bridge(tmp_path, [], *options, *own) == 0


def test_another_port_user_or_topic_is_a_new_output(tmp_path, port):
    def run(port, user="", topic="ntru/{node}/reading"):
        options = ("--mqtt", f"mqtt://{user}127.0.0.1:{port}", "--mqtt-topic", topic)
        return bridge(tmp_path, [], *options)

    assert bridge(tmp_path, map(line, range(10))) == 0
    with mosquitto(tmp_path, port):
        assert run(port) == 0
    with mosquitto(tmp_path, other := free_port()), subscriber(other, "+/1/reading") as messages:
        assert run(other) == run(other) == run(other, "me@") == 0
        assert run(other, topic="new/{node}/reading") == 0
        wait_for("the readings", lambda: sum(it.topic[:3] == "new" for it in messages) == 10)
    assert sequence(messages) == 3 * list(range(10))


def test_a_mark_by_host_carries_over(tmp_path, port):
    """As version 1 of the store has it."""
    assert bridge(tmp_path, map(line, range(3))) == 0
    with Store(tmp_path / "bridge.db") as store:
        store.set_mark("MQTT 127.0.0.1", Mark(store.newest()))
    with mosquitto(tmp_path, port), subscriber(port, READINGS) as messages:
        assert bridge(tmp_path, [line(3)], "--mqtt", f"mqtt://127.0.0.1:{port}") == 0
        assert sequence(wait_for("the reading", lambda: messages)) == [3]
    assert len(query(tmp_path / "bridge.db", "SELECT * FROM marks WHERE reading")) == 1


@pytest.mark.parametrize("store_is", ["restored", "deleted"])
def test_the_rule_for_duplicates_holds_when_the_store_is_lost(tmp_path, port, store_is):
    url, store = ("--mqtt", f"mqtt://127.0.0.1:{port}"), tmp_path / "bridge.db"
    with mosquitto(tmp_path, port), subscriber(port, READINGS) as messages:
        assert bridge(tmp_path, map(line, range(3)), *url) == 0
        assert bridge(tmp_path, map(line, range(3, 5))) == 0
        backup = store.read_bytes()
        assert bridge(tmp_path, map(line, range(5, 10)), *url) == 0
        store.write_bytes(backup if store_is == "restored" else b"")
        (tmp_path / "console.log").unlink()
        assert bridge(tmp_path, map(line, range(10, 20)), *url) == 0
        wait_for("the readings", lambda: 19 in sequence(messages))
    unique = {(it.topic, json.loads(it.payload)["id"]): it for it in messages}
    assert sequence(unique.values()) == list(range(20))


def test_a_name_stays_one_level_of_a_topic(tmp_path, port):
    names = ["a/b", "#", "+", "$SYS", "Küche 1", "%2F", "\0\n\uffff", "{node}"]
    named = [enrolment.Enrolment(node, name, bytes(32)) for node, name in enumerate([*names, ""])]
    (tmp_path / "names").write_bytes(enrolment.dump(named))
    options = ("--mqtt", f"mqtt://127.0.0.1:{port}", "--mqtt-topic", "{name}/reading")
    with mosquitto(tmp_path, port), subscriber(port, "+/reading") as messages:
        lines = [line(0, node=each.node) for each in named]
        assert bridge(tmp_path, lines, "--names", tmp_path / "names", *options) == 0
        wait_for("the readings", lambda: len(messages) == len(named))
    assert [unquote(it.topic.split("/")[0]) for it in messages] == [*names, str(len(names))]
    assert [json.loads(it.payload)["name"] for it in messages] == [*names, ""]


def test_two_gateways_share_a_broker(tmp_path):
    found = measure.two_gateways(tmp_path / "two", support.SET, size=5, readings=4)
    assert (found.gateways, found.arrived) == (2, 40)


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ("--mqtt 127.0.0.1", 2, "mqtt://"),
        ("--mqtt http://127.0.0.1:1", 2, "mqtt://"),
        ("--mqtt mqtt://me:hunter2@127.0.0.1:1", 2, "--mqtt-password-file"),
        ("--mqtt mqtt://127.0.0.1:1 --mqtt-ca x", 2, "need mqtts://"),
        ("--mqtt mqtt://127.0.0.1:1 --mqtt-topic a/#", 2, "is no topic"),
        ("--mqtt mqtt://127.0.0.1:1 --mqtt-status-topic a/{node}", 2, "for no one node"),
        ("--mqtt mqtt://127.0.0.1:1 --home-assistant-late 60", 2, "needs --home-assistant"),
        ("--home-assistant", 2, "needs --mqtt"),
        ("--mqtt mqtts://127.0.0.1:1 --mqtt-ca missing.pem", 1, "missing.pem"),
    ],
)
def test_wrong_options_are_named(tmp_path, capsys, options, code, words):
    assert bridge(tmp_path, [], *options.split()) == code
    message = capsys.readouterr().err
    assert words in message and "hunter2" not in message


def test_a_password_leaves_the_machine_in_the_clear_only_on_request(monkeypatch):
    def settings(*words):  # They are only parsed.
        parser = argparse.ArgumentParser()
        broker_options.add_arguments(parser)
        return broker_options.chosen(parser.parse_args(["--mqtt", *words]))

    monkeypatch.setenv("NTRU_MQTT_PASSWORD", PASSWORD)
    with pytest.raises(console.UsageError, match="use mqtts://"):
        settings("mqtt://me@broker.invalid")
    assert settings("mqtt://me@broker.invalid", "--mqtt-password-in-clear").password == PASSWORD
    for url in ("mqtts://me@broker.invalid", "mqtt://me@localhost", "mqtt://me@[::1]"):
        assert settings(url).password == PASSWORD
