# SPDX-License-Identifier: Apache-2.0
"""A key pair in the C core, with the calls that the provisioning tools have no use for."""

import hashlib
import io

from ntru.keys import records
from ntru.native import core


def stream(label):
    """A source of random bytes that repeats in every release of Python."""
    return io.BytesIO(hashlib.shake_256(label.encode()).digest(16384)).read


def _call(name, *arguments, size):
    return core.written(getattr(core.lib, name), *arguments, size=size, action=name)


class Key:
    def __init__(self, private):
        self.private = private
        self._key = records.imported(private)
        self._half = core.ffi.addressof(self._key, "public_key")
        self.set = core.text(core.lib.ntru_set_info(self._half.set).name)
        self.public = _call("ntru_public_key_export", self._half, 0, size=4096)

    @classmethod
    def of_set(cls, name):
        context, chosen = core.Context(), core.lib.ntru_set_by_name(name.encode())
        arguments = (context.pointer, chosen, stream(name)(32), core.ffi.NULL)
        return cls(_call("ntru_keygen_from_seed", *arguments, size=4096))

    @classmethod
    def generate(cls, name, random):
        return cls(records.private_key(name, random))

    def _run(self, name, key, data, context):
        arguments = (context.pointer, key, data, len(data))
        return _call(name, *arguments, size=2 * len(data) + 4096)

    def encrypt(self, message, random):
        return self._run("ntru_encrypt", self._half, message, core.Context(random))

    def decrypt(self, ciphertext):
        return self._run("ntru_decrypt", self._key, ciphertext, core.Context())

    def encapsulate(self, random):
        context, secret, out = core.Context(random), core.buffer(32), core.buffer(4096)
        length = core.lib.ntru_kem_encapsulate(context.pointer, self._half, out, len(out), secret)
        return core.read(out, core.check(length, "encapsulate")), core.read(secret, 32)

    def seal(self, data, random):
        return self._run("ntru_seal", self._half, data, core.Context(random))

    def open(self, sealed):
        return self._run("ntru_open", self._key, sealed, core.Context())
