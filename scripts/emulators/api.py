# SPDX-License-Identifier: Apache-2.0
"""<ntru/ntru.h> from Python, on the host or on an emulated core, with scripted randomness."""

from pathlib import Path
from typing import Protocol

HARNESS = Path(__file__).with_name("harness.c")

#: Every function that `Api` calls.
FUNCTIONS = (
    "harness_context",
    "harness_random_left",
    "harness_workspace_size",
    "ntru_set_by_name",
    "ntru_keygen",
    "ntru_keygen_from_seed",
    "ntru_public_key_import",
    "ntru_public_key_export",
    "ntru_private_key_import",
    "ntru_encrypt",
    "ntru_decrypt",
    "ntru_kem_encapsulate",
    "ntru_kem_decapsulate",
)

ROOM = 4096  # more than any key, ciphertext or message
KEY_STRUCT = 128  # more than either key's struct
SECRET = 32


class Target(Protocol):
    """Somewhere that C functions run."""

    def call(self, function: str, *arguments: int) -> int:
        """Call a function that returns an int."""

    def call_pointer(self, function: str, *arguments: int) -> int:
        """Call a function that returns a pointer or a size."""

    def put(self, data: bytes, *, aligned: bool = False, constant: bool = False) -> int:
        """Copy bytes there, to an odd address unless `aligned`; to flash if `constant`."""

    def get(self, address: int, length: int) -> bytes: ...

    def release(self) -> None:
        """Forget all that was put."""


class Refused(Exception):
    """A function returned a negative errno value."""

    def __init__(self, function: str, result: int) -> None:
        super().__init__(f"{function} returned {result}")
        self.function = function
        self.result = result


class Api:
    """Each method imports its key afresh, and the operation itself is the last call it makes."""

    def __init__(self, target: Target) -> None:
        self.target = target

    def has_set(self, name: str) -> bool:
        return self._set(name) != 0

    def random_left(self) -> int:
        """How many of the random bytes given to the last operation it did not draw."""
        return self.target.call_pointer("harness_random_left")

    def keygen(self, name: str, random: bytes) -> bytes:
        context = self._begin(random)
        key = self.target.put(bytes(KEY_STRUCT), aligned=True)
        return self._output("ntru_keygen", context, self._set(name), key)

    def keygen_from_seed(self, name: str, seed: bytes) -> bytes:
        context = self._begin()
        return self._output(
            "ntru_keygen_from_seed", context, self._set(name), self.target.put(seed), 0
        )

    def export(self, key: bytes, *, der: bool = False, private: bool = False) -> bytes:
        """The public key of a public or a private one."""
        context = self._begin()
        handle = self._private(context, key) if private else self._public(key)
        return self._output("ntru_public_key_export", handle, int(der))

    def encrypt(self, public: bytes, message: bytes, random: bytes) -> bytes:
        context = self._begin(random)
        return self._output("ntru_encrypt", context, self._public(public), *self._bytes(message))

    def decrypt(self, private: bytes, ciphertext: bytes) -> bytes:
        context = self._begin()
        key = self._private(context, private)
        return self._output("ntru_decrypt", context, key, *self._bytes(ciphertext))

    def encapsulate(self, public: bytes, random: bytes) -> tuple[bytes, bytes]:
        """The ciphertext and the secret."""
        context = self._begin(random)
        out, secret = self.target.put(bytes(ROOM)), self.target.put(bytes(SECRET))
        length = self._call(
            "ntru_kem_encapsulate", context, self._public(public), out, ROOM, secret
        )
        return self.target.get(out, length), self.target.get(secret, SECRET)

    def decapsulate(self, private: bytes, ciphertext: bytes) -> bytes:
        context = self._begin()
        key, secret = self._private(context, private), self.target.put(bytes(SECRET))
        self._call("ntru_kem_decapsulate", context, key, *self._bytes(ciphertext), secret)
        return self.target.get(secret, SECRET)

    def _begin(self, random: bytes = b"") -> int:
        self.target.release()
        return self.target.call_pointer("harness_context", *self._bytes(random))

    def _bytes(self, data: bytes) -> tuple[int, int]:
        return self.target.put(data), len(data)

    def _set(self, name: str) -> int:
        return self.target.call_pointer("ntru_set_by_name", self.target.put(f"{name}\0".encode()))

    def _public(self, data: bytes) -> int:
        key = self.target.put(bytes(KEY_STRUCT), aligned=True)
        self._call("ntru_public_key_import", key, self.target.put(data, constant=True), len(data))
        return key

    def _private(self, context: int, data: bytes) -> int:
        key = self.target.put(bytes(KEY_STRUCT), aligned=True)
        blob = self.target.put(data, constant=True)
        self._call("ntru_private_key_import", context, key, blob, len(data))
        return key

    def _call(self, function: str, *arguments: int) -> int:
        result = self.target.call(function, *arguments)
        if result < 0:
            raise Refused(function, result)
        return result

    def _output(self, function: str, *arguments: int) -> bytes:
        out = self.target.put(bytes(ROOM))
        return self.target.get(out, self._call(function, *arguments, out, ROOM))
