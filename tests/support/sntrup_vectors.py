# SPDX-License-Identifier: Apache-2.0
"""Known answers of Streamlined NTRU Prime through the public API, whose keys are blobs."""

from functools import partial

from ntru.native import cbuild
from tests.support.vector_checks import Mismatch, expect, expect_all_drawn, field, labelled

OURS = cbuild.ROOT / "tests" / "core" / "sntrup" / "known_answers"
REFERENCE = cbuild.ROOT.parent / "shared" / "vectors" / "sntrup"

#: For each set: its id, and the lengths of a small polynomial and of a public key.
SHAPES = {"sntrup653": (0x65, 164, 994), "sntrup761": (0x76, 191, 1158)}
HEADER = 5


def public_blob(name, standard):
    return bytes([1, 3, 0x53, 1, SHAPES[name][0]]) + standard


def private_blob(name, standard):
    _, small, public = SHAPES[name]
    smalls, rest = standard[: 2 * small], standard[2 * small :]
    return b"\2" + public_blob(name, rest[:public])[1:] + smalls + rest[public:]


def standard_private(name, blob):
    _, small, public = SHAPES[name]
    secret = blob[HEADER + public :]
    return secret[: 2 * small] + blob[HEADER : HEADER + public] + secret[2 * small :]


def _key(name, key, api):
    private = private_blob(name, field(key, "private_key"))
    expect("the private key", api.keygen(name, field(key, "random")), private)
    expect_all_drawn(api)
    public = public_blob(name, field(key, "public_key"))
    expect("the public key", api.export(private, private=True), public)


def _encapsulation(name, key, case, api):
    public = public_blob(name, field(key, "public_key"))
    ciphertext, secret = api.encapsulate(public, field(case, "random"))
    expect("the ciphertext", ciphertext, field(case, "ciphertext"))
    expect("the encapsulated secret", secret, field(case, "shared_secret"))
    expect_all_drawn(api)


def _decapsulation(name, key, case, api):
    private = private_blob(name, field(key, "private_key"))
    secret = api.decapsulate(private, field(case, "ciphertext"))
    expect("the decapsulated secret", secret, field(case, "shared_secret"))


def _case(name, key, case, api):
    _encapsulation(name, key, case, api)
    _decapsulation(name, key, case, api)


def checks(data):
    """The name of each check in a file, and a function of an Api that makes it."""
    name = str(data["set"]).lower()
    if name not in SHAPES:
        raise Mismatch(f"Streamlined NTRU Prime has no set called {data['set']!r}")
    found = []
    for label, key in labelled(data, "keys"):
        found.append((label, partial(_key, name, key)))
        for kind, check in (("cases", _case), ("reject", _decapsulation)):
            found += [
                (f"{label} {n}", partial(check, name, key, c)) for n, c in labelled(key, kind)
            ]
    if (lone := data.get("arbitrary_public_key")) is not None:
        if not isinstance(lone, dict):
            raise Mismatch('"arbitrary_public_key" is not an object')
        found.append(("arbitrary_public_key", partial(_encapsulation, name, lone, lone)))
    if not found:
        raise Mismatch('"keys" is empty')
    return found
