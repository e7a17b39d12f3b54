# SPDX-License-Identifier: Apache-2.0
"""A key pair in the C core, with the calls that the provisioning tools have no use for."""

import ctypes
import hashlib
import io
from ctypes import byref, c_size_t, c_void_p

from ntru.keys import records
from ntru.native import core, structs


def stream(label):
    """A source of random bytes that repeats in every release of Python."""
    return io.BytesIO(hashlib.shake_256(label.encode()).digest(16384)).read


def _call(name, *arguments, size):
    """Call a function whose last two arguments are its output and that one's size."""
    out = ctypes.create_string_buffer(size)
    length = getattr(core.library(), name)(*arguments, out, c_size_t(size))
    return out.raw[: core.check(length, name)]


class Key:
    def __init__(self, private):
        self.private = private
        self._key = structs.PrivateKey()
        context, library = core.Context(), core.library()
        result = library.ntru_private_key_import(
            context.pointer, byref(self._key), private, len(private)
        )
        core.check(result, "import the key")
        self.set = library.ntru_set_info(self._key.public_key.set).contents.name.decode()
        self.public = _call("ntru_public_key_export", byref(self._key.public_key), 0, size=4096)

    @classmethod
    def of_set(cls, name):
        context, seed = core.Context(), stream(name)(32)
        chosen = c_void_p(core.library().ntru_set_by_name(name.encode()))
        return cls(_call("ntru_keygen_from_seed", context.pointer, chosen, seed, None, size=4096))

    @classmethod
    def generate(cls, name, random):
        return cls(records.private_key(name, random))

    def _run(self, name, key, data, context):
        arguments = (context.pointer, byref(key), data, c_size_t(len(data)))
        return _call(name, *arguments, size=2 * len(data) + 4096)

    def encrypt(self, message, random):
        return self._run("ntru_encrypt", self._key.public_key, message, core.Context(random))

    def decrypt(self, ciphertext):
        return self._run("ntru_decrypt", self._key, ciphertext, core.Context())

    def encapsulate(self, random):
        context, secret = core.Context(random), ctypes.create_string_buffer(32)
        out = ctypes.create_string_buffer(4096)
        length = core.library().ntru_kem_encapsulate(
            context.pointer, byref(self._key.public_key), out, c_size_t(len(out)), secret
        )
        return out.raw[: core.check(length, "encapsulate")], secret.raw

    def seal(self, data, random):
        return self._run("ntru_seal", self._key.public_key, data, core.Context(random))

    def open(self, sealed):
        return self._run("ntru_open", self._key, sealed, core.Context())
