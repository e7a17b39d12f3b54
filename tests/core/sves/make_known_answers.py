# SPDX-License-Identifier: Apache-2.0
"""Writes known_answers/, in the format of tests/support/vectors.py.

    PYTHONPATH=.:tools python -m tests.core.sves.make_known_answers

Keys and valid ciphertexts come from the C core, and must agree with plain.py. Each invalid one has
a single fault, named in `name`. The files pin down released formats: their bytes must not change.
"""

import json
import random

from ntru.native import cbuild
from scripts.emulators.api import Api
from scripts.emulators.native import Native
from tests.core.sves import plain
from tests.support import vectors

#: The sets in which trying salts finds one that fails the weight test.
RETRYING = ("ees401ep1", "ees449ep1", "ees401ep2", "ees443ep1", "ees587ep1", "ees743ep1")


class Maker:
    def __init__(self, api, name):
        self.api, self.name, self.set = api, name, plain.SETS[name]
        self.random = random.Random(name)
        self.seeds = [self.random.randbytes(2 * self.set.key_prefix) for _ in range(2)]
        self.private = api.keygen(name, b"".join(self.seeds))
        self.public = api.export(self.private, private=True)

    def search(self, message, spoil=None, weight=None):
        """A salt and its ciphertext. `spoil` makes the trits; `weight` is that of m', if given."""
        while True:
            salt = self.random.randbytes(self.set.salt_size)
            trits = spoil(salt) if spoil else None
            ciphertext, rarest = plain.encrypt(self.set, self.public, message, salt, trits)
            if rarest == weight or (weight is None and rarest >= self.set.dm0):
                return salt, ciphertext

    def case(self, name, message, bad_salts=(), weight=None):
        salt, expected = self.search(message, weight=weight)
        salts = [*bad_salts, salt]
        ciphertext = self.api.encrypt(self.public, message, b"".join(salts))
        assert ciphertext == expected
        hexed = [salt.hex() for salt in salts]
        return {"name": name, "message": message.hex(), "b": hexed, "ciphertext": ciphertext.hex()}

    def spoiled(self, message, body, *changes):
        """Blinded for `message`, but holding the salt, then `body`, with some trits changed."""

        def spoil(salt):
            trits = plain.to_trits(self.set, salt + body)
            for index, trit in changes:
                trits[index] = trit
            return trits

        return self.search(message, spoil)[1]

    def rejects(self):
        n, size = self.set.n, self.set.message_size
        longest, ones = self.random.randbytes(size), b"\xff" * 32
        body = b"\x20" + ones
        valid = self.search(ones)[1]
        pair = 2 * (8 * (self.set.salt_size + 2) // 3)  # whose bits are 111
        return {
            "a bit flipped": bytes([valid[0] ^ 0x80]) + valid[1:],
            "a fill bit set": valid[:-1] + bytes([valid[-1] | 1]),
            "blinded for another message": self.spoiled(bytes(32), body),
            "length byte one too large": self.spoiled(longest, bytes([size + 1]) + longest),
            "length byte 255": self.spoiled(longest, b"\xff" + longest),
            "first padding byte not zero": self.spoiled(ones, body + b"\x80"),
            "last padding bit not zero": self.spoiled(ones, body, (n - 2, 1)),
            "the trit pair (2, 2)": self.spoiled(ones, body, (pair, 2), (pair + 1, 2)),
            "last trit 1": self.spoiled(ones, body, (n - 1, 1)),
            "last trit 2": self.spoiled(ones, body, (n - 1, 2)),
        }

    def everything(self):
        message = self.random.randbytes(32)
        cases = [
            self.case("32 bytes", message),
            self.case("empty", b""),
            self.case("maximum length", self.random.randbytes(self.set.message_size)),
            self.case("trailing zero bytes", b"ntru" + bytes(7)),
        ]
        faults = self.rejects()
        if self.name in RETRYING:
            salt, faults["weight one below dm0"] = self.search(message, weight=self.set.dm0 - 1)
            cases.append(self.case("weight test retry", message, [salt]))
            cases.append(self.case("weight exactly dm0", message, weight=self.set.dm0))
        seed = self.random.randbytes(32)
        kem_random = message + self.search(message)[0]
        ciphertext, secret = self.api.encapsulate(self.public, kem_random)
        return {
            "set": self.name,
            "key": {
                "random": [seed.hex() for seed in self.seeds],
                "public_blob": self.public.hex(),
                "private_blob": self.private.hex(),
                "spki": self.api.export(self.public, der=True).hex(),
            },
            "cases": cases,
            "reject": [{"name": name, "ciphertext": data.hex()} for name, data in faults.items()],
            "kem": {
                "random": kem_random.hex(),
                "ciphertext": ciphertext.hex(),
                "secret": secret.hex(),
            },
            "from_seed": {
                "seed": seed.hex(),
                "private_blob": self.api.keygen_from_seed(self.name, seed).hex(),
            },
        }


def main():
    api = Api(Native(cbuild.Options()))
    for name in plain.SETS:
        text = json.dumps(Maker(api, name).everything(), indent=1)
        (vectors.OURS / f"{name}.json").write_text(f"{text}\n")


if __name__ == "__main__":
    main()
