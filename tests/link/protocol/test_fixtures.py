# SPDX-License-Identifier: Apache-2.0
"""Bytes of version 1 of each format. Devices in the field have these: never make them anew."""

import io
import json
from decimal import Decimal
from pathlib import Path

import pytest

from ntru.keys import records
from scripts.emulators.host import link, senml
from tests.link.protocol import reference
from tests.link.protocol.keys import Key

FIXTURE = json.loads((Path(__file__).parent / "fixtures" / "v1.json").read_text())
NODE, COUNTER = FIXTURE["node"], FIXTURE["counter"]
HEX = {name: bytes.fromhex(value) for name, value in FIXTURE["hex"].items()}


@pytest.fixture(scope="module")
def key():
    return Key(HEX["private_key"])


def test_a_stored_gateway_reads_a_recorded_line():
    assert link.Gateway(HEX["gateway_record"]).feed(HEX["frame"]) == [(NODE, HEX["payload"])]
    assert senml.to_json(NODE, HEX["payload"]) == FIXTURE["json"]
    assert FIXTURE["json"] in reference.PAGE


def test_a_stored_node_sends_the_same_bytes():
    assert senml.encode([senml.Value("temperature", "Cel", Decimal("21.50"))]) == HEX["payload"]
    node = link.Node(HEX["node_record"], COUNTER - 1, io.BytesIO(HEX["message_random"]).read)
    assert node.send(HEX["payload"]) == HEX["message"]
    assert link.frame(HEX["message"]) == HEX["frame"]


def test_records(key):
    assert records.node(NODE, HEX["secret"], key.private) == HEX["node_record"]
    assert records.gateway(key.private, {NODE: HEX["secret"]}) == HEX["gateway_record"]
    assert records.seed(HEX["seed"]) == HEX["seed_record"]


def test_sealed_data(key):
    assert key.open(HEX["sealed"]) == HEX["data"]
    assert key.seal(HEX["data"], io.BytesIO(HEX["sealed_random"]).read) == HEX["sealed"]


def test_the_steps_on_the_way(key):
    ciphertext = HEX["message"][16 : 16 + reference.SUITES[key.set][1]]
    assert (key.set, key.public) == (FIXTURE["set"], HEX["public_key"])
    assert reference.decapsulate(key, ciphertext) == HEX["message_kem_secret"]
    assert reference.psk(HEX["secret"]) == HEX["psk"]
