# SPDX-License-Identifier: Apache-2.0
"""On Cortex-M: HMAC, HKDF and the AEAD, and seal and the link, which are made of them."""

import functools
import hmac
import random
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ntru.native import cbuild, recipe
from scripts.emulators import api
from tests.assurance.timing import cases, images, instructions
from tests.assurance.timing.cases import gives, refuses
from tests.assurance.timing.compare import Leak, Subject
from tests.assurance.timing.images import QUICK
from tests.assurance.timing.linked import link

HERE = Path(__file__).parent
SET = "ees443ep1"
AEAD = ("ntru_aead_encrypt", "ntru_aead_decrypt")
FUNCTIONS = (*AEAD, "ntru_seal", "ntru_open", "ends_hmac", "ends_hkdf", "ends_send", "ends_receive")


@functools.cache
def elf(image):
    files = [api.HARNESS, HERE / "ends.c", *cbuild.sources(recipe.LINK_FOLDERS)]
    return link(image, files, (*api.FUNCTIONS, *FUNCTIONS))


#: The C hash goes deeper into the stack, and most so on the M0.
IMAGES = (*images.every("assembly"), *(i for i in images.every("c") if i.core == "cortex-m0"))


@pytest.fixture(
    scope="module",
    params=[pytest.param(i, marks=[pytest.mark.full] * (i != QUICK[0])) for i in IMAGES],
    ids=str,
)
def image(request):
    return request.param


@pytest.fixture(scope="module")
def subject(image):
    return Subject(elf(image), image.core)


@pytest.fixture(scope="module")
def primitives(image):
    """The hash and the AEAD index nothing by a secret, even where that is allowed."""
    return Subject(elf(image), image.core, sram=True)


def secrets(size):
    """Pairs of a key and data."""
    source = random.Random(size)
    pairs = {f"random {i}": (source.randbytes(32), source.randbytes(size)) for i in range(3)}
    return pairs | {"zeros": (bytes(32), bytes(size)), "ones": (b"\xff" * 32, b"\xff" * size)}


def flipped(data, at):
    changed = bytearray(data)
    changed[at] ^= 1
    return bytes(changed)


# These four leave the stack to the public function that calls them, so it is not compared.


def test_hmac(primitives):
    runs = {
        label: gives(
            hmac.digest(key, data, "sha256"), "plain", "ends_hmac", key, data, 150, size=32
        )
        for label, (key, data) in secrets(150).items()
    }
    primitives.check(runs, stacks=False)


def test_hkdf(primitives):
    runs = {}
    for label, (salt, secret) in secrets(32).items():
        expected = HKDF(hashes.SHA256(), 64, salt, b"info").derive(secret)
        runs[label] = gives(expected, "plain", "ends_hkdf", salt, secret, 32, size=64)
    primitives.check(runs, stacks=False)


NONCE, HEADER, SIZE = bytes(range(12)), b"associated", 150


def aead(function, key, data, header=HEADER):
    return "plain", function, key, NONCE, header, len(header), data, SIZE


def aead_cases():
    for label, (key, data) in secrets(SIZE).items():
        yield label, key, data, ChaCha20Poly1305(key).encrypt(NONCE, data, HEADER)


def aead_encryptions():
    return {
        label: gives(sealed, *aead("ntru_aead_encrypt", key, data), size=len(sealed))
        for label, key, data, sealed in aead_cases()
    }


def test_aead_encryption(primitives):
    primitives.check(aead_encryptions(), stacks=False)


def test_aead_decryption(primitives):
    good, bad = {}, {}
    for label, key, data, sealed in aead_cases():
        good[label] = gives(data, *aead("ntru_aead_decrypt", key, sealed), size=SIZE)
        for fault, arguments in {
            "first byte of the tag": (key, flipped(sealed, -16)),
            "last byte of the tag": (key, flipped(sealed, -1)),
            "ciphertext": (key, flipped(sealed, 0)),
            "key": (flipped(key, 0), sealed),
            "associated data": (key, sealed, flipped(HEADER, 0)),
        }.items():
            bad[f"{label}, wrong {fault}"] = refuses(*aead("ntru_aead_decrypt", *arguments), size=0)
    primitives.check(good, stacks=False)
    primitives.check(bad, stacks=False)


def test_the_check_catches_poly1305_with_libgccs_long_multiplication(tmp_path):
    source, planted = cbuild.CORE / "symmetric" / "poly1305.c", tmp_path / "poly1305.c"
    long = "ct_opaque(0) * (uint32_t)((uint64_t)(x[0] * 0x9e3779b9) * ~x[1] >> 32)"
    planted.write_text(source.read_text().replace("*out = ", f"*out = {long} + "))
    files = [planted if file == source else file for file in cbuild.sources(["base", "symmetric"])]
    wide = link(images.Image("cortex-m0", "-Os", path="c"), files, AEAD)
    with pytest.raises(Leak, match=r"diverge in (__aeabi_lmul|__muldi3): a branch"):
        Subject(wide, "cortex-m0").check(aead_encryptions(), stacks=False)


def test_the_aead_has_no_long_multiplication():
    """It would end early on a Cortex-M3, which no trace shows."""
    image = images.Image("cortex-m4", "-O2")
    aead_alone = link(image, cbuild.sources(["base", "symmetric"]), AEAD)
    assert not instructions.users(aead_alone, instructions.LONG_MULTIPLICATION)


def test_nothing_divides(image):
    assert not instructions.users(elf(image), instructions.DIVISION)


def round_trips(subject, writer, reader, size):
    """Check both directions. Returns the key, and the secret and the bytes of one message."""
    key, writes, reads = cases.Cases(SET).key, {}, {}
    for label, (secret, data) in list(secrets(size).items())[-3:]:
        drawn = random.Random(label).randbytes(64)
        own = [secret] if writer == "ends_send" else []
        write = ("with_public", writer, key.public, drawn, *own, data, size)
        wire = subject.driver.with_public(*write[1:])
        writes[label] = gives(wire, *write)
        reads[label] = gives(data, "with_private", reader, key.private, *own, wire, len(wire))
    subject.check(writes)
    subject.check(reads)
    return key, secret, wire


def test_seal_and_open(subject):
    key, _, sealed = round_trips(subject, "ntru_seal", "ntru_open", 1024 + 21)
    subject.check(
        {
            f"byte {at} changed": refuses(
                "with_private", "ntru_open", key.private, flipped(sealed, at), len(sealed)
            )
            for at in (-1, -16, -17)
        }
    )


def test_send_and_receive(subject):
    key, secret, message = round_trips(subject, "ends_send", "ends_receive", 100)
    receive = ("with_private", "ends_receive", key.private)
    forgeries = {
        f"byte {at} changed": refuses(*receive, secret, flipped(message, at), len(message))
        for at in (-1, -16, -17, 20)
    }
    forgeries["the wrong secret"] = refuses(*receive, flipped(secret, 0), message, len(message))
    subject.check(forgeries)
