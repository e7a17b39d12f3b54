# SPDX-License-Identifier: Apache-2.0
"""Ciphertexts go both ways between the C core and the live reference implementation."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from ntru.native import cbuild
from scripts.emulators.api import Api
from scripts.emulators.native import Native
from scripts.env import Unavailable, peer
from tests.core.sves import plain


@pytest.fixture(scope="module")
def api():
    return Api(Native(cbuild.Options()))


def ask(*requests):
    try:
        modules = peer.require() / "node_modules"
    except Unavailable as error:
        pytest.skip(f"no live peer: {error}")
    done = subprocess.run(
        ["node", Path(__file__).with_name("peer.js")],
        input=json.dumps(requests),
        env={**os.environ, "NODE_PATH": str(modules)},
        stdout=subprocess.PIPE,
        text=True,
        timeout=120,
        check=True,
    )
    return json.loads(done.stdout)


def exchange(api, name, public, private):
    rng, size = random.Random(name), plain.SETS[name].message_size
    messages = [rng.randbytes(length) for length in (1, 32, size)]
    ours = [api.encrypt(public, message, rng.randbytes(1024)) for message in messages]
    altered = bytes([ours[0][0] ^ 0x80]) + ours[0][1:]
    lengths = [len(public), len(private), len(altered), size]

    def request(action, key, data):
        return {"do": action, "key": key.hex(), "input": data.hex(), "lengths": lengths}

    answers = ask(
        *(request("encrypt", public, message) for message in messages),
        *(request("decrypt", private, ciphertext) for ciphertext in (*ours, altered)),
    )
    theirs, decrypted = answers[: len(messages)], answers[len(messages) :]
    assert [api.decrypt(private, bytes.fromhex(text)) for text in theirs] == messages
    assert decrypted == [*(message.hex() for message in messages), None]


@pytest.mark.parametrize("name", plain.SETS)
def test_with_our_key(api, name):
    private = api.keygen(name, random.Random(name).randbytes(128))
    exchange(api, name, api.export(private, private=True), private)


def test_with_its_key(api):
    [pair] = ask({"do": "keygen"})
    exchange(api, "ees743ep1", *map(bytes.fromhex, pair))
