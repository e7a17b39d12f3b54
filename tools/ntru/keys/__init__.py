# SPDX-License-Identifier: Apache-2.0
"""Parameter sets and validated keys. Every fact about them comes from the C library."""

import ctypes
import errno
import functools
import itertools
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ntru.native import core, structs

DEFAULT_SET = "ees743ep1"
#: enum ntru_format
BLOB, DER, RAW = range(3)

_PRIVATE_TAG = b"\x02"
_ROOM = 8192  # for any key, in any format


class Set(NamedTuple):
    name: str
    id: int
    ciphertext_size: int
    public_key_size: int
    private_key_size: int
    address: int


@functools.cache
def sets() -> dict[str, Set]:
    """The sets that the library has, by name."""
    library, found = core.library(), {}
    for address in itertools.takewhile(bool, map(library.ntru_set_at, itertools.count())):
        info = library.ntru_set_info(address).contents
        sizes = info.ciphertext_size, info.public_key_size, info.private_key_size
        found[info.name.decode()] = Set(info.name.decode(), info.id, *sizes, address)
    return found


def set_called(name: str) -> Set:
    if name.lower() not in sets():
        raise ValueError(f"no parameter set is called {name!r}: {', '.join(sets())}")
    return sets()[name.lower()]


@dataclass(frozen=True)
class Key:
    """A key that the core has validated. `struct` points into `blob`."""

    blob: bytes = field(repr=False)
    struct: structs.PublicKey | structs.PrivateKey = field(repr=False, compare=False)

    @property
    def is_private(self) -> bool:
        return isinstance(self.struct, structs.PrivateKey)

    @property
    def public_struct(self) -> structs.PublicKey:
        return self.struct.public_key if self.is_private else self.struct  # type: ignore[return-value]

    @property
    def set(self) -> Set:
        return next(each for each in sets().values() if each.address == self.public_struct.set)

    @property
    def fingerprint(self) -> str:
        """SHA-256 of the public blob, in hex. Its first 8 digits are the key id."""
        return bytes(self.public_struct.fingerprint).hex()

    def export(self, form: int = BLOB) -> bytes | None:
        """The public half, or None if the set has no such format."""
        return _export(self.public_struct, form)

    def public(self) -> "Key":
        return load(self.export() or b"") if self.is_private else self


def _export(key: structs.PublicKey, form: int) -> bytes | None:
    out = ctypes.create_string_buffer(_ROOM)
    length = core.library().ntru_public_key_export(ctypes.byref(key), form, out, len(out))
    return None if length == -errno.ENOTSUP else out.raw[: core.check(length, "export a key")]


def generate(set_name: str = DEFAULT_SET, random: Callable[[int], bytes] = os.urandom) -> Key:
    chosen, context = set_called(set_name), core.Context(random)
    blob = ctypes.create_string_buffer(chosen.private_key_size)
    length = core.library().ntru_keygen(context.pointer, chosen.address, None, blob, len(blob))
    return load(blob.raw[: context.check(length, "make a key")])


def load(data: bytes) -> Key:
    """From a blob or DER. Raises ValueError."""
    library = core.library()
    public, private = structs.PublicKey(), structs.PrivateKey()
    as_public = library.ntru_public_key_import(ctypes.byref(public), data, len(data))
    if as_public == 0:
        blob = _export(public, BLOB) or b""
        return Key(data, public) if blob == data else load(blob)
    context = core.Context()
    as_private = library.ntru_private_key_import(
        context.pointer, ctypes.byref(private), data, len(data)
    )
    if as_private == 0:
        return Key(data, private)
    if -errno.ENOTSUP in (as_public, as_private):
        raise ValueError("the key is of a parameter set that this version of ntru does not know")
    raise ValueError("this is not an NTRU key, or it is damaged or cut short")


def set_of_public(blob: bytes) -> Set | None:
    """None unless it is a valid public key. Quick enough for every key of a fleet."""
    public = structs.PublicKey()
    if core.library().ntru_public_key_import(ctypes.byref(public), blob, len(blob)) != 0:
        return None
    return Key(blob, public).set


def load_raw(data: bytes) -> Key | None:
    """From Streamlined NTRU Prime's standard bytes, whose length tells the set.

    Any bytes of the right length pass for a public key.
    """
    library, context = core.library(), core.Context()
    public, private = structs.PublicKey(), structs.PrivateKey()
    for each in sets().values():
        given = (each.address, data, len(data))
        if library.ntru_public_key_import_raw(ctypes.byref(public), *given) == 0:
            return load(_export(public, BLOB) or b"")
        if library.ntru_private_key_import_raw(context.pointer, ctypes.byref(private), *given) == 0:
            # A private blob is the public one with another tag, and then the rest in order.
            blob, raw = (_export(private.public_key, form) or b"" for form in (BLOB, RAW))
            return load(_PRIVATE_TAG + blob[1:] + data.replace(raw, b"", 1))
    return None
