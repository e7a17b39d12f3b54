# SPDX-License-Identifier: Apache-2.0
"""Each message of an extended session: the C code, the page and the frozen bytes all agree.

Devices in the field have the formats of fixtures/session_v2.json: never make it anew.
"""

import io
import json
from pathlib import Path

import pytest

from ntru.keys import records
from scripts.emulators.host import session
from tests.link.protocol import reference
from tests.link.protocol import reference_session as wire
from tests.link.protocol.keys import Key, stream
from tests.link.protocol.test_session_formats import COUNTER, INPUTS, NODE

FIXTURE = Path(__file__).parent / "fixtures" / "session_v2.json"
#: What each end draws after its part of the handshake: its nonce, and then for the renewal.
NODE_RANDOM, GATEWAY_RANDOM = stream("node")(40), stream("gateway")(40)
DAY = 86_400_000


def by_the_code(given):
    """A handshake; a day later a reset, the resumption and the renewal that is then due."""
    record = records.node(NODE, given["secret"], given["gateway_key"])
    random = io.BytesIO(given["hello_random"] + NODE_RANDOM).read
    known = session.Enrolment(given["secret"], Key(given["node_key"]).public)
    draw = io.BytesIO(given["welcome_random"] + GATEWAY_RANDOM).read
    gateway = session.Gateway([given["gateway_key"]], {NODE: known}, draw)
    gateway.extend()
    sent = {}

    def exchange(question, answer, reading=None):
        node.readings += [reading] if reading else []
        (sent[question],) = node.poll()
        (sent[answer],) = gateway.receive(sent[question])
        node.receive(sent[answer])

    node = session.Node(record, given["node_key"], COUNTER - 1, random)
    node.extend()
    exchange("hello", "welcome")
    exchange("reading", "ack", given["reading"])
    sent["first_ticket"] = node.ticket
    node = session.Node(record, given["node_key"], COUNTER, random)
    node.extend(sent["first_ticket"])
    gateway.now = DAY + 4096
    exchange("resume", "resumed")
    sent["second_ticket"] = node.ticket
    exchange("batch", "short_ack", given["reading"])
    exchange("renew", "renewed")
    sent["third_ticket"] = node.ticket
    exchange("next_batch", "next_ack", given["reading"])
    assert node.events == ["resumed", "renewed"]
    assert gateway.delivered == [(NODE, given["reading"])] * 3
    (sent["refusal"],) = gateway.receive(sent["resume"])
    del sent["hello"], sent["welcome"]  # They are those of any session.
    return sent


def by_the_page(given):
    gateway, node_key, secret = Key(given["gateway_key"]), Key(given["node_key"]), given["secret"]
    sent = {}

    def exchange(names, keys, kind, counter, answers, form=wire.short):
        head = wire.record_header(kind, counter, NODE, wire.EXTENDED)
        sent[names[0]] = form(wire.record(keys[0], head, given["reading"]))
        head = wire.record_header(wire.ACK, counter, NODE, wire.EXTENDED + answers)
        sent[names[1]] = form(wire.record(keys[1], head, wire.EXTENDED.to_bytes(4)))

    def stored(ticket, counter):
        return ticket + counter.to_bytes(4) + (1).to_bytes(2)

    first = wire.Handshake(gateway, node_key, secret, NODE, COUNTER)
    random = reference.hedged(given["hello_random"], secret, first.headers[0], b"")
    ephemeral = Key.generate(gateway.set, random)
    hello = first.hello(reference.encapsulate(gateway, random)[0], ephemeral)
    first.welcome(
        ephemeral, reference.hedged(given["welcome_random"], secret, first.headers[1], hello[-16:])
    )
    exchange(("reading", "ack"), first.split(), wire.DATA, COUNTER, 0, bytes)
    sent["first_ticket"] = stored(ticket := first.ticket(), COUNTER)

    request = wire.resume_request(secret, ticket, gateway, NODE, COUNTER + 1, NODE_RANDOM[:8])
    keys = wire.resumed_keys(ticket, request, GATEWAY_RANDOM[:8])
    sent["resume"] = request
    sent["resumed"] = wire.resume_answer(keys[1], request, GATEWAY_RANDOM[:8], DAY + 4096)
    sent["second_ticket"] = stored(ticket := wire.derive(ticket, b"next"), COUNTER + 1)
    exchange(("batch", "short_ack"), keys, wire.BATCH, COUNTER + 1, 1)

    renewal = wire.Renewal(gateway, ticket, secret, NODE, COUNTER + 2)
    random = reference.hedged(NODE_RANDOM[8:], secret, renewal.headers[0], b"")
    sent["renew"] = renewal.renew(ephemeral := Key.generate(gateway.set, random))
    random = reference.hedged(GATEWAY_RANDOM[8:], secret, renewal.headers[1], sent["renew"][-16:])
    sent["renewed"] = renewal.renewed(ephemeral, random)
    sent["third_ticket"] = stored(renewal.ticket(), COUNTER + 2)
    exchange(("next_batch", "next_ack"), renewal.split(), wire.BATCH, COUNTER + 2, 0)
    sent["refusal"] = wire.notice(secret, 1, NODE, (COUNTER + 1) & 0xFFFF, request)
    return sent


@pytest.mark.parametrize("maker", [by_the_code, by_the_page])
def test_the_frozen_bytes(maker):
    frozen = json.loads(FIXTURE.read_text())
    assert (frozen["node_random"], frozen["gateway_random"]) == (
        NODE_RANDOM.hex(),
        GATEWAY_RANDOM.hex(),
    )
    assert {name: data.hex() for name, data in maker(INPUTS).items()} == frozen["messages"]


@pytest.mark.parametrize("name", ["ees443ep1", "ees743ep1", "sntrup653", "sntrup761"])
def test_a_renewal_takes_at_most_2300_bytes(name):
    given = INPUTS | {
        key: Key.generate(name, stream(key)).private for key in ("gateway_key", "node_key")
    }
    sent = by_the_code(given)
    assert sent == by_the_page(given)
    assert len(sent["renew"] + sent["renewed"]) <= 2300
