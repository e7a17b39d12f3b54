# SPDX-License-Identifier: Apache-2.0
"""The Noise layer against the clatter crate: each pattern, with clatter in each role."""

import pytest

from ntru.keys import records
from scripts.emulators.host import link, session
from scripts.env import Unavailable
from tests.link.protocol import noise_peer, reference
from tests.link.protocol import reference_session as wire
from tests.link.protocol.keys import Key, stream

NODE, SECRET, COUNTER = 7, stream("secret")(32), 0x01020304
PSK = reference.psk(SECRET)
INITIATOR, RESPONDER = b"\1", b"\0"
PAYLOADS = [stream("payload")(length) for length in (0, 1, 32, 4000)]


@pytest.fixture(scope="module")
def program():
    try:
        return noise_peer.program()
    except Unavailable as error:
        pytest.skip(str(error))


@pytest.fixture
def clatter(program):
    with noise_peer.running(program) as call:
        yield call


@pytest.fixture(scope="module")
def gateway_key():
    return Key.of_set(noise_peer.SET)


@pytest.fixture(scope="module")
def node_key():
    return Key.generate(noise_peer.SET, stream("node"))


@pytest.mark.parametrize("payload", PAYLOADS, ids=len)
def test_sealed_to_clatter(clatter, gateway_key, payload):
    message = link.Node(records.node(NODE, SECRET, gateway_key.private)).send(payload)
    keys = gateway_key.public, gateway_key.private, b""
    name = clatter("sealed", RESPONDER, message[:16], PSK, *keys)
    assert name.decode() == "Noise_pqNpsk1_ees743ep1_ChaChaPoly_SHA256"
    assert clatter("read", message[16:-16]) == payload


@pytest.mark.parametrize("payload", PAYLOADS, ids=len)
def test_sealed_from_clatter(clatter, gateway_key, payload):
    header = wire.header(wire.SEALED, gateway_key, NODE, COUNTER)
    clatter("sealed", INITIATOR, header, PSK, b"", b"", gateway_key.public)
    message = wire.gated(SECRET, header + clatter("write", payload))
    gateway = link.Gateway(records.gateway(gateway_key.private, {NODE: SECRET}))
    assert gateway.receive(message) == (NODE, payload)


def test_sealed_with_another_psk_is_refused(clatter, gateway_key):
    message = link.Node(records.node(NODE, SECRET, gateway_key.private)).send(b"x")
    keys = gateway_key.public, gateway_key.private, b""
    clatter("sealed", RESPONDER, message[:16], bytes(32), *keys)
    with pytest.raises(noise_peer.Refused):
        clatter("read", message[16:-16])


def encrypt(clatter, kind, counter, payload):
    header = wire.record_header(kind, COUNTER, NODE, counter)
    return header + clatter("encrypt", header, payload)


def greet_clatter(clatter, gateway_key, node_key, psk):
    """A node, and clatter's answer to its hello."""
    record = records.node(NODE, SECRET, gateway_key.private)
    node = session.Node(record, node_key.private, COUNTER - 1)
    (hello,) = node.poll()
    keys = gateway_key.public, gateway_key.private, node_key.public
    name = clatter("session", RESPONDER, hello[:16], psk, *keys)
    assert name.decode() == "Noise_pqKKpsk2_ees743ep1_ChaChaPoly_SHA256"
    assert clatter("read", hello[16:-16]) == b""
    header = wire.header(wire.WELCOME, gateway_key, NODE, COUNTER)
    return node, wire.gated(SECRET, header + clatter("write", b""))


def test_a_session_to_clatter(clatter, gateway_key, node_key):
    node, welcome = greet_clatter(clatter, gateway_key, node_key, PSK)
    node.receive(welcome)
    node.readings += PAYLOADS
    for counter, payload in enumerate(PAYLOADS):
        (record,) = node.poll()
        assert clatter("decrypt", record[:12], record[12:]) == payload
        node.receive(encrypt(clatter, wire.ACK, 0x01020300 + counter, record[8:12]))
    assert not node.readings
    with pytest.raises(noise_peer.Refused):
        clatter("decrypt", bytes(12), record[12:])


def test_a_session_to_clatter_with_another_psk_is_refused(clatter, gateway_key, node_key):
    node, welcome = greet_clatter(clatter, gateway_key, node_key, bytes(32))
    with pytest.raises(OSError, match="Bad message"):
        node.receive(welcome)


def test_a_session_from_clatter(clatter, gateway_key, node_key):
    nodes = {NODE: session.Enrolment(SECRET, node_key.public)}
    gateway = session.Gateway([gateway_key.private], nodes)
    header = wire.header(wire.HELLO, gateway_key, NODE, COUNTER)
    keys = node_key.public, node_key.private, gateway_key.public
    clatter("session", INITIATOR, header, PSK, *keys)
    (welcome,) = gateway.receive(wire.gated(SECRET, header + clatter("write", b"")))
    assert clatter("read", welcome[16:-16]) == b""
    for counter, payload in enumerate(PAYLOADS, 0x01020300):
        (ack,) = gateway.receive(encrypt(clatter, wire.DATA, counter, payload))
        assert clatter("decrypt", ack[:12], ack[12:]) == counter.to_bytes(4)
    assert gateway.delivered == [(NODE, payload) for payload in PAYLOADS]


def extended_pair(gateway_key, node_key):
    """Both ends, a day after their handshake."""
    node = session.Node(records.node(NODE, SECRET, gateway_key.private), node_key.private, COUNTER)
    known = session.Enrolment(SECRET, node_key.public)
    gateway = session.Gateway([gateway_key.private], {NODE: known})
    node.extend()
    gateway.extend()
    node.receive(*gateway.receive(*node.poll()))
    node.readings.append(b"first")
    node.receive(*gateway.receive(*node.poll()))
    node.now = gateway.now = 86_400_000
    return node, gateway, wire.derive(node.ticket[:32], b"renew")


def test_a_renewal_to_clatter(clatter, gateway_key, node_key):
    node, _, psk = extended_pair(gateway_key, node_key)
    (renew,) = node.poll()
    name = clatter("renewal", RESPONDER, renew[:16], psk, b"", b"", b"")
    assert name.decode() == "Noise_pqNNpsk0_ees743ep1_ChaChaPoly_SHA256"
    assert clatter("read", renew[16:-16]) == b""
    header = renew[:1] + bytes([wire.RENEWED]) + renew[2:16]
    node.receive(wire.gated(SECRET, header + clatter("write", b"")))
    node.readings.append(b"second")
    (record,) = node.poll()
    header = wire.record_header(wire.BATCH, int.from_bytes(renew[12:16]), NODE, wire.EXTENDED)
    assert clatter("decrypt", header, record[8:]) == b"second"


def test_a_renewal_from_clatter(clatter, gateway_key, node_key):
    _, gateway, psk = extended_pair(gateway_key, node_key)
    header = wire.header(wire.RENEW, gateway_key, NODE, COUNTER + 0x10000)
    clatter("renewal", INITIATOR, header, psk, b"", b"", b"")
    (renewed,) = gateway.receive(wire.gated(SECRET, header + clatter("write", b"")))
    assert clatter("read", renewed[16:-16]) == b""
    (ack,) = gateway.receive(encrypt(clatter, wire.BATCH, wire.EXTENDED, b"second"))
    assert clatter("decrypt", ack[:12], ack[12:]) == wire.EXTENDED.to_bytes(4)
    assert gateway.delivered[-1] == (NODE, b"second")
