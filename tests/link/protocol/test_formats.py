# SPDX-License-Identifier: Apache-2.0
"""The C code and docs/internals/protocol.md, by way of reference.py, give the same bytes."""

import errno
import random

import pytest

from ntru.keys import records
from ntru.native import cbuild, core
from scripts.emulators.host import link
from tests.link.protocol import reference
from tests.link.protocol.keys import Key, stream

NODE, SECRET = 0xC0A80107, bytes(range(32))


@pytest.fixture(scope="module")
def key():
    return Key.of_set("ees443ep1")


@pytest.mark.parametrize("name", cbuild.ALL_SETS)
def test_every_format_in_every_set(name):
    key, payload = Key.of_set(name), random.Random(name).randbytes(90)
    secrets = {NODE: SECRET, 3: bytes(32)}
    node_record = reference.node_record(key, NODE, SECRET)
    gateway_record = reference.gateway_record(key, secrets)
    assert records.node(NODE, SECRET, key.private) == node_record
    assert records.gateway(key.private, secrets) == gateway_record

    message = reference.send(key, NODE, SECRET, 0x01020304, payload, stream("a"))
    assert link.Node(node_record, 0x01020303, stream("a")).send(payload) == message
    assert link.Gateway(gateway_record).receive(message) == (NODE, payload)
    assert reference.receive(key, SECRET, message) == (NODE, 0x01020304, payload)

    assert key.seal(payload, stream("b")) == reference.seal(key, payload, stream("b"))


@pytest.mark.parametrize("length", [0, 1, 1023, 1024, 1025, 2048, 257 * 1024 + 1])
def test_sealed_data_of_any_length(key, length):
    data = random.Random(length).randbytes(length)
    sealed = reference.seal(key, data, stream("c"))
    assert key.seal(data, stream("c")) == sealed
    assert key.open(sealed) == reference.unseal(key, sealed) == data


@pytest.mark.parametrize("pieces", [[bytes(1024), b""], [bytes(10), bytes(10)], [bytes(1025)]])
def test_data_has_only_one_way_to_be_cut(key, pieces):
    with pytest.raises(core.NtruError) as caught:
        key.open(reference.seal(key, None, stream("d"), pieces))
    assert caught.value.errno == errno.EBADMSG


@pytest.mark.parametrize(
    ("length", "dropped"),
    [(0, {}), (16384, {}), (16385, {"malformed": 1}), (32000, {"oversize": 1})],
)
def test_the_limits_of_a_payload(key, length, dropped):
    gateway = link.Gateway(reference.gateway_record(key, {NODE: SECRET}))
    received = gateway.receive(reference.send(key, NODE, SECRET, 1, bytes(length), stream("e")))
    assert received == (None if dropped else (NODE, bytes(length)))
    assert gateway.dropped == dropped


def test_seed_record():
    record = records.seed(SECRET, 0x01020304)
    assert record == reference.seed_record(SECRET, 0x01020304)
    assert len(record) == 52


def test_frames():
    generator = random.Random(1)
    for length in range(1, 530):
        for message in (bytes(length), b"\xff" * length, generator.randbytes(length)):
            assert link.frame(message) == reference.frame(message)


def test_a_final_full_run_may_have_a_code_after_it():
    message = b"\x55" * 249  # with one byte of its length and the CRC, a run of 254
    line = reference.frame(message)
    assert line[-256] == 255
    assert link.unframe(line) == link.unframe(line[:-1] + b"\x01\0") == [message]


def test_a_hostile_line_is_counted_and_every_good_frame_gets_through(key):
    def message(counter, node=NODE):
        return reference.send(key, node, SECRET, counter, b"%d" % counter, stream("f"))

    frame, later = reference.frame, message(99)
    faults = {
        "noise": b"AT+RESET\r\n",
        "truncated": frame(later)[:300],
        "checksum": frame(b"a" * 60).replace(b"aaa", b"aba", 1),
        "malformed": frame(b""),
        "altered": frame(later[:-20] + bytes(20)),
        "replayed": frame(message(1)),
        "unknown_node": frame(message(99, node=8)),
    }
    gateway = link.Gateway(reference.gateway_record(key, {NODE: SECRET}))
    for counter, fault in enumerate(faults.values(), 1):
        assert gateway.feed(fault + frame(message(counter))) == [(NODE, b"%d" % counter)]
    assert gateway.dropped == dict.fromkeys(faults, 1)
    assert gateway.accepted == len(faults)


def test_nodes_have_their_own_secrets_and_counters(key):
    secrets = {1: SECRET, 2: SECRET[::-1]}
    gateway = link.Gateway(reference.gateway_record(key, secrets))
    assert gateway.receive(reference.send(key, 1, secrets[1], 50, b"a", stream("g"))) == (1, b"a")
    assert gateway.receive(reference.send(key, 2, secrets[1], 60, b"b", stream("g"))) is None
    assert gateway.receive(reference.send(key, 2, secrets[2], 1, b"c", stream("g"))) == (2, b"c")
    assert gateway.dropped == {"altered": 1}
