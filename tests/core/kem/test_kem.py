# SPDX-License-Identifier: Apache-2.0
"""The KEM and keys from a seed, against their definitions and against known answers."""

import errno
import hashlib
import hmac

import pytest

from scripts.emulators.api import Refused
from tests.core.sves import plain
from tests.support import vectors
from tests.support.cores import api

CASES = [
    *(("public-addresses", name) for name in plain.SETS),
    *((build, "ees443ep1") for build in ("psa", "small", "m0-fast", "m4-fast")),
]


def known(name):
    data = vectors.load(vectors.OURS / f"{name}.json")
    return data, *(vectors.field(data["key"], kind) for kind in ("public_blob", "private_blob"))


@pytest.mark.parametrize(("build", "name"), CASES)
def test_the_secret_is_the_hash_of_label_message_key_and_ciphertext(build, name):
    data, public, private = known(name)
    random = vectors.field(data["kem"], "random")
    ciphertext, _ = plain.encrypt(plain.SETS[name], public, random[:32], random[32:])
    fingerprint = hashlib.sha256(public).digest()
    secret = hashlib.sha256(b"zephyr-ntru kem v1" + random[:32] + fingerprint + ciphertext).digest()

    assert (ciphertext.hex(), secret.hex()) == (data["kem"]["ciphertext"], data["kem"]["secret"])
    assert api(build).encapsulate(public, random) == (ciphertext, secret)
    assert api(build).decapsulate(private, ciphertext) == secret


@pytest.mark.parametrize("build", ["public-addresses", "secret-addresses", "psa"])
@pytest.mark.parametrize("length", [0, 31, 33])
def test_a_valid_ciphertext_of_another_length_is_refused(build, length):
    _, public, private = known("ees761ep1")
    # Zeros, so that the padding check cannot be what refuses it.
    ciphertext = api(build).encrypt(public, bytes(length), bytes(16))
    with pytest.raises(Refused) as caught:
        api(build).decapsulate(private, ciphertext)
    assert caught.value.result == -errno.EBADMSG


@pytest.mark.parametrize(("build", "name"), CASES)
def test_a_key_from_a_seed_draws_from_hkdf(build, name):
    data, _, _ = known(name)
    seed = vectors.field(data["from_seed"], "seed")
    set_id = vectors.field(data["key"], "spki")[31]
    extracted = hmac.digest(bytes(32), seed, "sha256")
    drawn = b""
    for request in range(2):
        info = b"zephyr-ntru keygen v1" + bytes([set_id, request])
        first = hmac.digest(extracted, info + b"\1", "sha256")
        second = hmac.digest(extracted, first + info + b"\2", "sha256")
        drawn += (first + second)[: 2 * plain.SETS[name].key_prefix]

    private = api(build).keygen_from_seed(name, seed)
    assert private == api(build).keygen(name, drawn)
    assert private.hex() == data["from_seed"]["private_blob"]
