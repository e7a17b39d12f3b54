# SPDX-License-Identifier: Apache-2.0
"""SHA-1, SHA-256, SHA-512, HMAC and HKDF against other implementations, in C and assembly."""

import dataclasses
import hashlib
import hmac
import random
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ntru.native import cbuild
from scripts.emulators import firmware
from scripts.emulators.machine import Machine
from scripts.emulators.native import Library
from tests.support.cores import EMULATED

DIGESTS = Path(__file__).with_name("digests.c")


@pytest.fixture(scope="module", params=["builtin", "psa", *EMULATED])
def target(request):
    files = [DIGESTS, *cbuild.sources(("base", "symmetric"))]
    sets = ("ees401ep1", "sntrup761")
    if request.param not in EMULATED:
        return Library(files, cbuild.Options(sets, hash=request.param))
    core, options = EMULATED[request.param]
    functions = ("digest", "long_digest", "mac", "ntru_hkdf")
    options = dataclasses.replace(options, sets=sets)
    return Machine(firmware.link(core, files, functions, options), core)


@pytest.mark.parametrize("name", ["sha1", "sha256"])
def test_every_length_around_the_block_boundaries(target, name):
    rng = random.Random(name)
    for length in range(131):
        data = rng.randbytes(length)
        expected = hashlib.new(name, data).digest()
        out, split = target.put(bytes(32)), rng.randint(0, length)
        assert target.call("digest", len(expected), target.put(data), length, split, out) == 0
        assert target.get(out, len(expected)) == expected


def test_sha512_whole_and_cut_short(target):
    rng = random.Random(512)
    for length in (*range(10), *range(108, 132), *range(238, 258), 1159):
        data, size = rng.randbytes(length), rng.choice((32, 64))
        out, split = target.put(bytes(65)), rng.randint(0, length)
        assert target.call("long_digest", size, target.put(data), length, split, out) == 0
        assert target.get(out, 65) == hashlib.sha512(data).digest()[:size].ljust(65, b"\0")


@pytest.mark.parametrize("length", [0, 55, 56, 200])
def test_hmac(target, length):
    key, data = random.Random(1).randbytes(32), random.Random(2).randbytes(length)
    out = target.put(bytes(32))
    assert target.call("mac", target.put(key), target.put(data), length, out) == 0
    assert target.get(out, 32) == hmac.digest(key, data, "sha256")


@pytest.mark.parametrize("salt", [None, bytes(range(32))], ids=["no salt", "salt"])
@pytest.mark.parametrize("length", [1, 32, 33, 96])
def test_hkdf(target, salt, length):
    secret, info = b"a secret", b"a label"
    out = target.put(bytes(length + 1))
    inputs = (target.put(secret), len(secret), target.put(info), len(info))
    assert target.call("ntru_hkdf", target.put(salt) if salt else 0, *inputs, out, length) == 0
    assert target.get(out, length + 1) == HKDF(SHA256(), length, salt, info).derive(secret) + b"\0"
