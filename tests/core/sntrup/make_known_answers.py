# SPDX-License-Identifier: Apache-2.0
"""Writes known_answers/, in the format of tests/support/sntrup_vectors.py.

    PYTHONPATH=.:tools python -m tests.core.sntrup.make_known_answers

They come from the C core, and pqcrypto must decapsulate each ciphertext to the same secret.
"""

import json
import random

from bench.sntrup import plain
from tests.core.sntrup.peer import peer
from tests.core.sntrup.raw import Raw
from tests.support.sntrup_vectors import OURS


def flipped(data, index, bit=0):
    changed = bytearray(data)
    changed[index] ^= 1 << bit
    return bytes(changed)


def encapsulation(core, public, name, tape):
    ciphertext, secret = core.encapsulate(public, tape)
    return {"name": name, "random": tape, "ciphertext": ciphertext, "shared_secret": secret}


def make(name):
    core, generator = Raw("host", name), random.Random(name)
    p, _, _, small_size, public_size, ciphertext_size = core.set
    # These words make g zero, so the first try has no inverse.
    tape = b"\0\0\0\x20" * p + generator.randbytes(40 * p)
    public, private = core.keygen(tape)
    tape = tape[: len(tape) - core.random_left()]
    assert len(tape) % (4 * p) == small_size
    cases = [
        encapsulation(core, public, "ordinary", generator.randbytes(4 * p)),
        encapsulation(core, public, "all words equal", b"\xff" * 4 * p),
    ]
    valid = cases[0]["ciphertext"]
    false = {
        "first bit flipped": flipped(valid, 0),
        "confirmation changed": flipped(valid, -1, 7),
        "all zero": bytes(ciphertext_size),
        "all ones": b"\xff" * ciphertext_size,
    }
    reject = [
        {"name": label, "ciphertext": data, "shared_secret": core.decapsulate(private, data)}
        for label, data in false.items()
    ]
    for case in (*cases, *reject):
        assert peer(name).decaps(private, case["ciphertext"]) == case["shared_secret"]
    key = {"name": "second g", "random": tape, "public_key": public, "private_key": private}
    arbitrary = b"\xff" * public_size
    lone = encapsulation(core, arbitrary, "all ones", generator.randbytes(4 * p))
    return {
        "set": name,
        "keys": [key | {"cases": cases, "reject": reject}],
        "arbitrary_public_key": {"public_key": arbitrary} | lone,
    }


def text(name):
    return json.dumps(make(name), indent=1, default=bytes.hex) + "\n"


if __name__ == "__main__":
    OURS.mkdir(exist_ok=True)
    for each in plain.SETS:
        (OURS / f"{each}.json").write_text(text(each))
