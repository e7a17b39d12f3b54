# SPDX-License-Identifier: Apache-2.0
"""Parameter sets and validated keys. Every fact about them comes from the C library."""

import errno
import functools
import itertools
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ntru.native import core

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
    pointer: core.CData


@functools.cache
def sets() -> dict[str, Set]:
    """The sets that the library has, by name."""
    found = {}
    for pointer in itertools.takewhile(bool, map(core.lib.ntru_set_at, itertools.count())):
        info = core.lib.ntru_set_info(pointer)
        name = core.text(info.name)
        sizes = info.ciphertext_size, info.public_key_size, info.private_key_size
        found[name] = Set(name, info.id, *sizes, pointer)
    return found


def set_called(name: str) -> Set:
    if name.lower() not in sets():
        raise ValueError(f"no parameter set is called {name!r}: {', '.join(sets())}")
    return sets()[name.lower()]


@dataclass(frozen=True)
class Key:
    """A key that the core has validated. `struct` points into `blob`."""

    blob: bytes = field(repr=False)
    struct: core.CData = field(repr=False, compare=False)

    @property
    def is_private(self) -> bool:
        return hasattr(self.struct, "secret")

    @property
    def public_struct(self) -> core.CData:
        """It lasts as long as this key does."""
        return core.ffi.addressof(self.struct, "public_key") if self.is_private else self.struct

    @property
    def set(self) -> Set:
        return next(each for each in sets().values() if each.pointer == self.public_struct.set)

    @property
    def fingerprint(self) -> str:
        """SHA-256 of the public blob, in hex. Its first 8 digits are the key id."""
        return bytes(self.public_struct.fingerprint).hex()

    def export(self, form: int = BLOB) -> bytes | None:
        """The public half, or None if the set has no such format."""
        return _export(self.public_struct, form)

    def public(self) -> "Key":
        return load(self.export() or b"") if self.is_private else self


def _structs() -> tuple[core.CData, core.CData]:
    return core.ffi.new("struct ntru_public_key *"), core.ffi.new("struct ntru_private_key *")


def _export(key: core.CData, form: int) -> bytes | None:
    out = core.buffer(_ROOM)
    length = core.lib.ntru_public_key_export(key, form, out, len(out))
    return None if length == -errno.ENOTSUP else core.read(out, core.check(length, "export a key"))


def generate(set_name: str = DEFAULT_SET, random: Callable[[int], bytes] = os.urandom) -> Key:
    chosen, context = set_called(set_name), core.Context(random)
    blob = core.buffer(chosen.private_key_size)
    length = core.lib.ntru_keygen(context.pointer, chosen.pointer, core.ffi.NULL, blob, len(blob))
    return load(core.read(blob, context.check(length, "make a key")))


def load(data: bytes) -> Key:
    """From a blob or DER. Raises ValueError."""
    public, private = _structs()
    as_public = core.lib.ntru_public_key_import(public, data, len(data))
    if as_public == 0:
        blob = _export(public, BLOB) or b""
        return Key(data, public) if blob == data else load(blob)
    context = core.Context()
    as_private = core.lib.ntru_private_key_import(context.pointer, private, data, len(data))
    if as_private == 0:
        return Key(data, private)
    if -errno.ENOTSUP in (as_public, as_private):
        raise ValueError("the key is of a parameter set that this version of ntru does not know")
    raise ValueError("this is not an NTRU key, or it is damaged or cut short")


def set_of_public(blob: bytes) -> Set | None:
    """None unless it is a valid public key. Quick enough for every key of a fleet."""
    public = core.ffi.new("struct ntru_public_key *")
    if core.lib.ntru_public_key_import(public, blob, len(blob)) != 0:
        return None
    return Key(blob, public).set


def load_raw(data: bytes) -> Key | None:
    """From Streamlined NTRU Prime's standard bytes, whose length tells the set.

    Any bytes of the right length pass for a public key.
    """
    context = core.Context()
    public, private = _structs()
    for each in sets().values():
        given = (each.pointer, data, len(data))
        if core.lib.ntru_public_key_import_raw(public, *given) == 0:
            return load(_export(public, BLOB) or b"")
        if core.lib.ntru_private_key_import_raw(context.pointer, private, *given) == 0:
            # A private blob is the public one with another tag, and then the rest in order.
            half = core.ffi.addressof(private, "public_key")
            blob, raw = (_export(half, form) or b"" for form in (BLOB, RAW))
            return load(_PRIVATE_TAG + blob[1:] + data.replace(raw, b"", 1))
    return None
