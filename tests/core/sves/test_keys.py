# SPDX-License-Identifier: Apache-2.0
"""The encodings of a private key: the two that are read, and each way to get one wrong."""

import errno
import functools

import pytest

from ntru.native import cbuild
from scripts.emulators.api import Api, Refused
from scripts.emulators.native import Native
from tests.core.sves import plain
from tests.support import vectors

ORDINARY = [name for name, set_ in plain.SETS.items() if len(set_.weights) == 1]


@functools.cache
def api(*sets):
    return Api(Native(cbuild.Options(sets) if sets else cbuild.Options()))


class Key:
    """A known key, with F drawn again from its seed."""

    def __init__(self, name):
        self.set, self.data = plain.SETS[name], vectors.load(vectors.OURS / f"{name}.json")
        self.public = bytes.fromhex(self.data["key"]["public_blob"])
        seed = bytes.fromhex(self.data["key"]["random"][0])
        lists = plain.draw(self.set, seed, [2 * d for d in self.set.weights])
        self.positions = [position for part in lists for position in part]

    def indices(self):
        return b"\xff" + self.public[1:] + plain.pack(self.positions, self.set.n.bit_length())

    def trits(self):
        digits = [0] * (self.set.n + 4)
        for i, position in enumerate(self.positions):
            digits[position] = 1 if i < self.set.weights[0] else 2
        groups = (digits[at : at + 5] for at in range(0, self.set.n, 5))
        packed = bytes(sum(digit * 3**k for k, digit in enumerate(group)) for group in groups)
        return b"\xfe" + self.public[1:] + packed

    def decrypts_with(self, blob):
        case = self.data["cases"][0]
        return api().decrypt(blob, bytes.fromhex(case["ciphertext"])).hex() == case["message"]


def refusal(blob, *sets, private=True):
    with pytest.raises(Refused) as caught:
        api(*sets).export(blob, private=private)
    return -caught.value.result


@pytest.mark.parametrize("name", plain.SETS)
def test_indices_are_read(name):
    key = Key(name)
    assert key.decrypts_with(key.indices())


@pytest.mark.parametrize("name", ORDINARY)
def test_trits_are_read(name):
    key = Key(name)
    assert key.decrypts_with(key.trits())


def test_product_form_has_no_trits():
    key = Key("ees443ep1")
    assert refusal(key.trits()) == errno.EBADMSG
    assert refusal(b"\xfe" + key.indices()[1:]) == errno.EBADMSG


def test_a_position_past_n_is_refused_though_it_is_the_same_modulo_n():
    key = Key("ees541ep1")
    smallest = key.positions.index(min(key.positions))
    key.positions[smallest] += key.set.n
    assert refusal(key.indices()) == errno.EBADMSG


def test_a_repeated_position_is_refused():
    key = Key("ees443ep1")
    key.positions[1] = key.positions[0]
    assert refusal(key.indices()) == errno.EBADMSG


def test_fill_bits_after_the_indices_are_refused():
    blob = Key("ees443ep1").indices()
    assert refusal(blob[:-1] + bytes([blob[-1] | 1])) == errno.EBADMSG


def test_a_trit_past_n_is_refused():
    blob = Key("ees401ep1").trits()  # whose last byte holds one trit
    assert refusal(blob[:-1] + bytes([blob[-1] + 3])) == errno.EBADMSG


def test_a_trit_byte_of_243_or_more_is_refused():
    key = Key("ees541ep1")
    blob = key.trits()
    at = blob.index(0, len(key.public))
    assert refusal(blob[:at] + b"\xf3" + blob[at + 1 :]) == errno.EBADMSG


def test_the_halves_of_two_keys_are_refused():
    key = Key("ees761ep1")
    other = api().keygen_from_seed("ees761ep1", bytes(32))
    size = len(key.public)
    assert refusal(other[:size] + key.indices()[size:]) == errno.EBADMSG


def test_one_kind_of_key_is_not_taken_for_the_other():
    key = Key("ees443ep1")
    assert refusal(key.public) == errno.EBADMSG
    assert refusal(key.indices(), private=False) == errno.EBADMSG


def test_a_set_that_is_not_linked_is_told_from_damage():
    key = Key("ees443ep1")
    spki = bytes.fromhex(key.data["key"]["spki"])
    assert refusal(key.indices(), "ees761ep1") == errno.ENOTSUP
    assert refusal(key.public, "ees761ep1", private=False) == errno.ENOTSUP
    assert refusal(spki, "ees761ep1", private=False) == errno.ENOTSUP
    assert refusal(spki[:8] + b"\x2a" + spki[9:], private=False) == errno.EBADMSG
