# SPDX-License-Identifier: Apache-2.0
"""Streamlined NTRU Prime behind the public API: its answers, its blobs and its keys from a seed."""

import functools
import hashlib
import importlib

import pytest

from ntru.native import cbuild
from scripts.emulators.api import Api
from scripts.emulators.native import Native
from tests.link.protocol.reference import hkdf
from tests.support import sntrup_vectors, vectors

SEED = bytes(range(32))
each_set = pytest.mark.parametrize("name", cbuild.SNTRUP_SETS)


@functools.cache
def api():
    return Api(Native(cbuild.Options(cbuild.ALL_SETS)))


@each_set
@pytest.mark.parametrize(
    "folder", [sntrup_vectors.OURS, sntrup_vectors.REFERENCE], ids=["own", "outside"]
)
def test_known_answers(name, folder):
    if folder == sntrup_vectors.REFERENCE and not folder.is_dir():
        pytest.skip(f"there is no {folder}")
    assert vectors.failures(api(), folder / f"{name}.json") == []


def test_ntruencrypt_answers_the_same_beside_it():
    assert vectors.failures(api(), vectors.OURS / "ees443ep1.json") == []


@each_set
def test_a_key_from_a_seed_draws_from_one_stream(name):
    key = hkdf(SEED, b"zephyr-ntru keygen v1" + bytes([sntrup_vectors.SHAPES[name][0], 0]))
    drawn = b"".join(hashlib.sha256(key + block.to_bytes(4)).digest() for block in range(400))
    assert api().keygen_from_seed(name, SEED) == api().keygen(name, drawn)


@each_set
def test_blobs_hold_the_keys_of_another_library(name):
    peer = importlib.import_module(f"pqcrypto.kem.sntrup_{name[-3:]}")
    ours = api().keygen_from_seed(name, SEED)
    public = api().export(ours, private=True)
    ciphertext, secret = peer.encaps(public[sntrup_vectors.HEADER :])
    assert api().decapsulate(ours, ciphertext) == secret
    assert peer.decaps(sntrup_vectors.standard_private(name, ours), ciphertext) == secret
