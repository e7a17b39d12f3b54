# SPDX-License-Identifier: Apache-2.0
"""Keys and ciphertexts go both ways between the C core and pqcrypto."""

import random

import pytest

from bench.sntrup.plain import SETS
from tests.core.sntrup.make_known_answers import flipped
from tests.core.sntrup.peer import peer
from tests.core.sntrup.raw import Raw

pytestmark = [
    pytest.mark.parametrize("name", SETS),
    pytest.mark.parametrize("build", ["host", "host-sparse"]),
]


def test_the_peer_encapsulates_to_our_keys_and_can_use_them(build, name):
    core, generator = Raw(build, name), random.Random(name)
    for _ in range(5):
        public, private = core.keygen(generator.randbytes(40_000))
        ciphertext, secret = peer(name).encaps(public)
        assert core.decapsulate(private, ciphertext) == secret, ciphertext.hex()
        assert peer(name).decaps(private, ciphertext) == secret


def test_we_encapsulate_to_its_keys_and_can_use_them(build, name):
    core, generator = Raw(build, name), random.Random(name)
    for _ in range(5):
        public, private = peer(name).keygen()
        core.check_private(private)
        ciphertext, secret = core.encapsulate(public, generator.randbytes(4 * core.set.p))
        assert peer(name).decaps(private, ciphertext) == secret, private.hex()
        assert core.decapsulate(private, ciphertext) == secret, private.hex()


def test_both_reject_with_the_same_secret(build, name):
    core, generator = Raw(build, name), random.Random(name)
    public, private = core.keygen(generator.randbytes(40_000))
    valid, secret = core.encapsulate(public, generator.randbytes(4 * core.set.p))
    for _ in range(10):
        changed = flipped(valid, generator.randrange(len(valid)), generator.randrange(8))
        for false in (changed, generator.randbytes(len(valid))):
            assert core.decapsulate(private, false) == peer(name).decaps(private, false) != secret
