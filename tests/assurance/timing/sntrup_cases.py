# SPDX-License-Identifier: Apache-2.0
"""The runs of cases.py for Streamlined NTRU Prime."""

import errno
import functools
import random

from scripts.emulators.api import Refused
from tests.assurance.timing.cases import Key, KeyCases, gives, host
from tests.support import sntrup_vectors, vectors

OPERATIONS = (
    "keygen",
    "keygen_from_seed",
    "private_key_import",
    "private_key_mismatch",
    "encapsulate",
    "decapsulate",
)


class Cases(KeyCases):
    """Each method in OPERATIONS returns runs, by label, that must not be told apart."""

    def __init__(self, name):
        self.name, self.sample = name, 4 * int(name[-3:])
        self.random = random.Random(f"timing {name}")
        self.answers = vectors.load(sntrup_vectors.OURS / f"{name}.json")["keys"][0]
        self.key, self.other = self.random_key(), self.random_key()

    def random_key(self):
        """One whose first g has an inverse, since a retry is public."""
        while True:
            drawn = self.random.randbytes(2 * self.sample + sntrup_vectors.SHAPES[self.name][1])
            try:
                private = host().keygen(self.name, drawn)
            except Refused as refusal:
                assert refusal.result == -errno.ENODATA
            else:
                return Key(drawn, private, host().export(private, private=True))

    def encapsulate(self):
        draws = {
            "random words": self.random.randbytes(self.sample),
            "words that are already sorted": bytes(self.sample),
            "words in falling order": b"".join(
                (0xFFFFFFFF - 5000 * i).to_bytes(4, "little") for i in range(self.sample // 4)
            ),
        }
        public = self.key.public
        return {
            label: gives(host().encapsulate(public, drawn), "encapsulate", public, drawn)
            for label, drawn in draws.items()
        }

    def decapsulate(self):
        """Rejection is implicit, so valid and invalid ciphertexts must all look the same."""
        known = sntrup_vectors.private_blob(self.name, vectors.field(self.answers, "private_key"))
        valid = vectors.field(self.answers["cases"][0], "ciphertext")
        inputs = {"a valid ciphertext": (known, valid), "the wrong key": (self.key.private, valid)}
        for entry in self.answers["reject"]:
            inputs[entry["name"]] = known, vectors.field(entry, "ciphertext")
        return {
            label: gives(host().decapsulate(*given), "decapsulate", *given)
            for label, given in inputs.items()
        }


@functools.cache
def runs(name, operation):
    return getattr(Cases(name), operation)()
