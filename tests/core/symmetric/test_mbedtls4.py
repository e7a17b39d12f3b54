# SPDX-License-Identifier: Apache-2.0
"""Both PSA back ends over Mbed TLS 4. The other host tests have the distribution's older one."""

import hashlib
import random
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from ntru.native import cbuild
from scripts.emulators.api import Api
from scripts.emulators.native import Native
from scripts.env import ROOT, Unavailable, mbedtls
from tests.core.aead.test_vectors import agrees, run
from tests.support import vectors

pytestmark = pytest.mark.full

#: SHA-1, SHA-256 and SHA-512.
SETS = ("ees401ep1", "ees743ep1", "sntrup761")


@pytest.fixture(scope="module")
def core():
    try:
        prefix = mbedtls.require()
    except Unavailable as error:
        pytest.skip(str(error))
    flags = ("-Werror", f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib")
    options = cbuild.Options(SETS, hash="psa", extra=("AEAD_PSA",))
    library = Native(options, ("-O1", *flags), [Path(__file__).with_name("digests.c")])
    assert str(prefix.resolve()) in Path("/proc/self/maps").read_text()
    return library


@pytest.mark.parametrize("name", SETS)
def test_known_answers(core, name):
    scheme = "sntrup" if name.startswith("sntrup") else "sves"
    answers = ROOT / "tests/core" / scheme / "known_answers" / f"{name}.json"
    assert not vectors.failures(Api(core), answers)


@pytest.mark.parametrize("name", ["sha1", "sha256"])
def test_hashes(core, name):
    for length in range(131):
        data = random.Random(length).randbytes(length)
        expected, out = hashlib.new(name, data).digest(), core.put(bytes(32))
        assert core.call("digest", len(expected), core.put(data), length, length // 3, out) == 0
        assert core.get(out, len(expected)) == expected


def test_the_aead_in_place(core):
    draw = random.Random(4).randbytes
    for length in (*range(19), *range(62, 67), 1022):
        *inputs, text = draw(32), draw(12), draw(length * 7 % 34), draw(length)
        sealed = ChaCha20Poly1305(inputs[0]).encrypt(inputs[1], text, inputs[2])
        agrees(core, *inputs, text, sealed)

        result, output = run(core, "decrypt", *inputs, sealed[:-1] + bytes([sealed[-1] ^ 1]))
        assert result < 0 and not any(output)
