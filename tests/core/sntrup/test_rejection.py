# SPDX-License-Identifier: Apache-2.0
"""Every byte of a ciphertext and of a private key counts."""

import errno
import hashlib
import random

import pytest

from bench.sntrup import plain
from scripts.emulators.api import Refused
from tests.core.sntrup.make_known_answers import flipped
from tests.core.sntrup.raw import Raw
from tests.core.sntrup.test_known_answers import load
from tests.support.sntrup_vectors import OURS

pytestmark = pytest.mark.parametrize("name", plain.SETS)


def digest(domain, data):
    return hashlib.sha512(bytes([domain]) + data).digest()[:32]


def key_of(name):
    return load(OURS / f"{name}.json")["keys"][0]


def refuses(core, private):
    with pytest.raises(Refused) as refusal:
        core.check_private(private)
    return refusal.value.result == -errno.EINVAL


@pytest.mark.parametrize(
    "build", ["host", *(pytest.param(b, marks=pytest.mark.full) for b in ("m0", "m4"))]
)
def test_a_flipped_bit_in_any_byte_gives_the_rejection_secret(build, name):
    core, key = Raw(build, name), key_of(name)
    private, valid = key["private_key"], key["cases"][0]["ciphertext"]
    rho = digest(3, private[-32 - core.set.small_size : -32])
    # The comparison is the same C on every core, and emulating a thousand runs takes minutes.
    end = len(valid)
    some = (*range(0, end, 61), end - 33, end - 32, end - 1)
    for index in range(end) if build == "host" else some:
        false = flipped(valid, index, index % 8)
        assert core.decapsulate(private, false) == digest(0, rho + false), index


def test_a_wrong_weight_falls_back_to_the_specified_polynomial(name):
    """With 1/g zero every ciphertext gives r = 0, so only that of the fallback is accepted."""
    core, key = Raw("host", name), key_of(name)
    p, _, w, size = core.set[:4]
    private = key["private_key"][:size] + plain.small([0] * p) + key["private_key"][2 * size :]
    ones_first = b"".join((4 * i + 2).to_bytes(4, "little") for i in range(p))
    ciphertext, secret = core.encapsulate(key["public_key"], ones_first)
    assert secret == digest(1, digest(3, plain.small([1] * w + [0] * (p - w))) + ciphertext)
    assert core.decapsulate(private, ciphertext) == secret


@pytest.mark.parametrize("build", ["host", "host-sparse"])
def test_a_flipped_bit_anywhere_but_in_rho_spoils_a_private_key(build, name):
    core, private = Raw(build, name), key_of(name)["private_key"]
    size = core.set.small_size
    rho = range(len(private) - 32 - size, len(private) - 32)
    core.check_private(flipped(private, rho[0]))
    for index in {*range(2 * size), *range(2 * size, len(private), 7)} - set(rho):
        assert refuses(core, flipped(private, index, index % 8)), index
    for index in (size - 1, 2 * size - 1):
        assert all(refuses(core, flipped(private, index, bit)) for bit in range(8))


def test_parts_of_different_keys_are_refused_even_with_the_right_hash(name):
    core, private = Raw("host", name), key_of(name)["private_key"]
    _, other = core.keygen(random.Random(1).randbytes(40_000))
    size = core.set.small_size
    assert refuses(core, other[:size] + private[size:])
    assert refuses(core, private[:size] + other[size : 2 * size] + private[2 * size :])
    assert refuses(core, private[: 2 * size] + other[2 * size :])


def test_another_encoding_of_the_same_public_key_is_refused(name):
    core, key = Raw("host", name), key_of(name)
    public, private, size = key["public_key"], key["private_key"], core.set.small_size
    length, modulus = {"sntrup653": (1, 86), "sntrup761": (2, 1608)}[name]  # of the last entry
    last = int.from_bytes(public[-length:], "little") + modulus
    alias = public[:-length] + last.to_bytes(length, "little")
    assert core.decode("public", alias) == core.decode("public", public)
    assert refuses(core, private[: 2 * size] + alias + private[-32 - size : -32] + digest(4, alias))
