# SPDX-License-Identifier: Apache-2.0
"""For each operation of a set, runs on different secrets. Each run also checks its result."""

import errno
import functools
import random
from dataclasses import dataclass

import pytest

from ntru.native import cbuild
from scripts.emulators.api import SECRET, Api, Refused
from scripts.emulators.native import Native
from tests.core.sves import plain
from tests.support import vectors

# Newlib's numbers, which are not the host's.
TARGET_EBADMSG = 77
TARGET_ENOBUFS = 105


@functools.cache
def host():
    return Api(Native(cbuild.Options(cbuild.ALL_SETS)))


def gives(expected, method, *arguments, **keywords):
    def run(driver):
        assert getattr(driver, method)(*arguments, **keywords) == expected

    return run


def refuses(method, *arguments, **keywords):
    def run(driver):
        with pytest.raises(Refused) as refusal:
            getattr(driver, method)(*arguments, **keywords)
        assert refusal.value.result == -TARGET_EBADMSG
        assert (refusal.value.function == "ntru_private_key_import") == (method == "import_private")

    return run


@dataclass(frozen=True)
class Key:
    seeds: bytes
    private: bytes
    public: bytes


class KeyCases:
    """What both schemes share. A subclass has `name`, `random`, `key`, `other` and random_key()."""

    def _keys(self):
        return {"one key": self.key, "another key": self.other}.items()

    def keygen(self):
        return {label: gives(k.private, "keygen", self.name, k.seeds) for label, k in self._keys()}

    def keygen_from_seed(self):
        seeds = {"a random seed": self.random.randbytes(32), "zeros": bytes(32)}
        return {
            label: gives(host().keygen_from_seed(self.name, s), "keygen_from_seed", self.name, s)
            for label, s in seeds.items()
        }

    def private_key_import(self):
        return {label: gives(None, "import_private", key.private) for label, key in self._keys()}

    def private_key_mismatch(self):
        """One public half with the secrets of two other keys: refused by the very last check."""
        split = len(self.key.public)
        return {
            label: refuses("import_private", self.key.private[:split] + key.private[split:])
            for label, key in (("one secret", self.other), ("another secret", self.random_key()))
        }


class Cases(KeyCases):
    """Each method in OPERATIONS returns runs, by label, that must not be told apart."""

    def __init__(self, name):
        self.name, self.set = name, plain.SETS[name]
        self.random = random.Random(f"timing {name}")
        self.answers = vectors.load(vectors.OURS / f"{name}.json")
        self.key = self._key(vectors.field(self.answers["key"], "random"))
        self.other = self.random_key()

    def random_key(self):
        return self._key(self.random.randbytes(len(self.key.seeds)))

    def _key(self, seeds):
        private = host().keygen(self.name, seeds)
        return Key(seeds, private, host().export(private, private=True))

    def encryption(self, key, message):
        """A salt that needs no retry, since a retry is public; and its ciphertext."""
        while True:
            salt = self.random.randbytes(self.set.salt_size)
            try:
                return salt, host().encrypt(key.public, message, salt)
            except Refused as refusal:
                assert refusal.result == -errno.ENODATA

    def refused_salt(self, message):
        """One that fails the weight test under `key`. Only a few sets have any."""
        while True:
            salt = self.random.randbytes(self.set.salt_size)
            if plain.encrypt(self.set, self.key.public, message, salt)[1] < self.set.dm0:
                return salt

    def _messages(self, size):
        return (
            ("a random message", self.key, self.random.randbytes(size)),
            ("zeros under another key", self.other, bytes(size)),
            ("ones", self.key, b"\xff" * size),
        )

    def encrypt(self):
        runs = {}
        for label, key, message in self._messages(self.set.message_size):
            salt, ciphertext = self.encryption(key, message)
            runs[label] = gives(ciphertext, "encrypt", key.public, message, salt)
        return runs

    def decrypt(self):
        return {
            label: gives(message, "decrypt", key.private, self.encryption(key, message)[1])
            for label, key, message in self._messages(20)
        }

    def decrypt_any_length(self):
        """Only the copy to the caller may depend on the length, so these have no room for it."""
        runs = {}
        for size in (1, self.set.message_size, 33):
            _, ciphertext = self.encryption(self.key, self.random.randbytes(size))
            runs[f"{size} bytes"] = gives(
                -TARGET_ENOBUFS, "decrypt_nowhere", self.key.private, ciphertext
            )
        return runs

    def _rejections(self, method):
        valid = vectors.field(self.answers["cases"][0], "ciphertext")
        runs = {"the wrong key": refuses(method, self.other.private, valid)}
        for entry in self.answers["reject"]:
            ciphertext = vectors.field(entry, "ciphertext")
            runs[entry["name"]] = refuses(method, self.key.private, ciphertext)
        runs["all zeros"] = refuses(method, self.key.private, bytes(len(valid)))
        return runs

    def decrypt_failure(self):
        return self._rejections("decrypt")

    def encapsulate(self):
        runs = {}
        for label, key, message in self._messages(SECRET)[:2]:
            drawn = message + self.encryption(key, message)[0]
            expected = host().encapsulate(key.public, drawn)
            runs[label] = gives(expected, "encapsulate", key.public, drawn)
        return runs

    def decapsulate(self):
        runs = {}
        for label, key, message in self._messages(SECRET)[:2]:
            _, ciphertext = self.encryption(key, message)
            expected = host().decapsulate(key.private, ciphertext)
            runs[label] = gives(expected, "decapsulate", key.private, ciphertext)
        return runs

    def decapsulate_failure(self):
        """The KEM has one more cause: a valid ciphertext of the wrong length of message."""
        runs = {}
        for size in (0, SECRET + 1):
            _, ciphertext = self.encryption(self.key, self.random.randbytes(size))
            runs[f"a message of {size} bytes"] = refuses(
                "decapsulate", self.key.private, ciphertext
            )
        return runs | self._rejections("decapsulate")


OPERATIONS = (
    "keygen",
    "keygen_from_seed",
    "private_key_import",
    "private_key_mismatch",
    "encrypt",
    "decrypt",
    "decrypt_any_length",
    "decrypt_failure",
    "encapsulate",
    "decapsulate",
    "decapsulate_failure",
)


@functools.cache
def runs(name, operation):
    return getattr(Cases(name), operation)()
