# SPDX-License-Identifier: Apache-2.0
"""Each message of a session: the C code, docs/internals/protocol.md and the frozen bytes all agree.

Devices in the field have the formats of fixtures/session_v1.json: never make it anew.
"""

import io
import json
from pathlib import Path

import pytest

from ntru.keys import records
from ntru.native import cbuild
from scripts.emulators.host import session
from tests.link.protocol import reference
from tests.link.protocol import reference_session as wire
from tests.link.protocol.keys import Key, stream

FIXTURE = json.loads((Path(__file__).parent / "fixtures" / "session_v1.json").read_text())
NODE, COUNTER = FIXTURE["node"], FIXTURE["counter"]
INPUTS, STEPS, MESSAGES = (
    {name: bytes.fromhex(value) for name, value in FIXTURE[part].items()}
    for part in ("inputs", "steps", "messages")
)


def by_the_code(given):
    """A gateway that has just rotated its key and has a command waiting; then its notices."""
    secret, keys = given["secret"], [given["new_gateway_key"], given["gateway_key"]]
    record = records.node(NODE, secret, keys[1])
    random = io.BytesIO(given["hello_random"]).read
    node = session.Node(record, given["node_key"], COUNTER - 1, random)
    known = session.Enrolment(secret, Key(given["node_key"]).public)
    known.commands.append(given["command"])
    gateway = session.Gateway(keys, {NODE: known}, io.BytesIO(given["welcome_random"]).read)

    sent = {}
    (sent["hello"],) = node.poll()
    (sent["welcome"],) = gateway.receive(sent["hello"])
    node.receive(sent["welcome"])
    (sent["confirmation"],) = node.poll()
    (sent["key"],) = gateway.receive(sent["confirmation"])
    node.readings.append(given["reading"])
    (sent["reading"],) = node.poll()
    (sent["key_ack"],) = node.receive(sent["key"])
    assert not gateway.receive(sent["key_ack"])
    sent["reading_ack"], sent["command"] = gateway.receive(sent["reading"])
    node.receive(sent["reading_ack"])
    (sent["command_ack"],) = node.receive(sent["command"])
    assert not gateway.receive(sent["command_ack"])
    assert (gateway.delivered, node.commands) == ([(NODE, given["reading"])], [given["command"]])
    assert not (node.readings or known.commands or gateway.dropped)

    (sent["stale"],) = gateway.receive(sent["hello"])
    gateway.revoke(NODE)
    (sent["revoked"],) = gateway.receive(sent["hello"])
    stranger = {NODE: session.Enrolment(secret, Key(keys[0]).public)}
    (sent["no_session"],) = session.Gateway(keys, stranger).receive(sent["reading"])
    (sent["key_unknown"],) = session.Gateway(keys[:1], stranger).receive(sent["hello"])
    (sent["key_mismatch"],) = session.Gateway(keys, stranger).receive(sent["hello"])
    return sent


def by_the_page(given):
    """The same messages, and the secrets on the way."""
    gateway, new, node_key = (
        Key(given[name]) for name in ("gateway_key", "new_gateway_key", "node_key")
    )
    secret = given["secret"]
    handshake = wire.Handshake(gateway, node_key, secret, NODE, COUNTER)
    random = reference.hedged(given["hello_random"], secret, handshake.headers[0], b"")
    ephemeral = Key.generate(gateway.set, random)
    hello = handshake.hello(reference.encapsulate(gateway, random)[0], ephemeral)
    steps = {"ephemeral_key": ephemeral.private, "h_after_hello": handshake.h}
    random = reference.hedged(given["welcome_random"], secret, handshake.headers[1], hello[-16:])
    sent = {"hello": hello, "welcome": handshake.welcome(ephemeral, random)}
    up, down = steps["node_send_key"], steps["gateway_send_key"] = handshake.split()
    for name, key, kind, counter, payload in (
        ("confirmation", up, wire.ACK, 0, b""),
        ("key", down, wire.KEY, 0, new.public),
        ("reading", up, wire.DATA, 1, given["reading"]),
        ("key_ack", up, wire.KEY_ACK, 2, reference.sha256(new.public)[:4]),
        ("reading_ack", down, wire.ACK, 1, (1).to_bytes(4)),
        ("command", down, wire.DATA, 2, given["command"]),
        ("command_ack", up, wire.ACK, 3, (2).to_bytes(4)),
    ):
        sent[name] = wire.record(key, wire.record_header(kind, COUNTER, NODE, counter), payload)
    for name, reason, value, cause in (
        ("no_session", 1, COUNTER & 0xFFFF, sent["reading"]),
        ("stale", 2, COUNTER, hello),
        ("key_unknown", 3, 0, hello),
        ("revoked", 4, 0, hello),
        ("key_mismatch", 5, 0, hello),
    ):
        sent[name] = wire.notice(secret, reason, NODE, value, cause)
    return sent, steps


def test_the_code_makes_and_takes_the_frozen_bytes():
    assert by_the_code(INPUTS) == MESSAGES


def test_the_page_gives_the_frozen_bytes():
    assert by_the_page(INPUTS) == (MESSAGES, STEPS)


@pytest.mark.parametrize("name", cbuild.ALL_SETS)
def test_every_set(name):
    keys = ("gateway_key", "new_gateway_key", "node_key")
    given = INPUTS | {key: Key.generate(name, stream(key)).private for key in keys}
    assert by_the_code(given) == by_the_page(given)[0]
