# SPDX-License-Identifier: Apache-2.0
"""<ntru/seal.h> over streams of any length, in constant memory."""

import ctypes
import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from ntru import keys
from ntru.native import core

MAGIC = b"NTRS"
_VERSION = 1
_BATCH = 256  # chunks read at a time


class Header(NamedTuple):
    set: keys.Set
    key_id: str


def header(start: bytes) -> Header:
    """What sealed data says of its key. None of it is authenticated yet."""
    if not start.startswith(MAGIC):
        raise ValueError("this was not made by ntru encrypt or ntru_seal()")
    if len(start) < core.constant("seal_header"):
        raise ValueError("the data is cut short")
    chosen = [each for each in keys.sets().values() if each.id == start[5]]
    if start[4] != _VERSION or not chosen:
        raise ValueError("the data is damaged, or needs a later version of ntru")
    return Header(chosen[0], start[8:12].hex())


@contextmanager
def _stream() -> Iterator[ctypes.Array[ctypes.c_char]]:
    stream = ctypes.create_string_buffer(core.constant("seal_stream"))
    try:
        yield stream
    finally:
        ctypes.memset(stream, 0, len(stream))


def _pump(
    step: Callable[..., int], stream: object, size: int, source: IO[bytes]
) -> Iterator[tuple[int, bytes]]:
    """Pass `source` through `step`, `size` bytes at a time. Yields bytes read, and their result."""
    room = size + core.constant("seal_tag")
    out = ctypes.create_string_buffer(_BATCH * room)
    start = ctypes.addressof(out)
    batch = source.read(_BATCH * size)
    while True:
        following = source.read(_BATCH * size) if len(batch) == _BATCH * size else b""
        made = 0
        for at in range(0, len(batch) or 1, size):
            piece, last = batch[at : at + size], not following and at + size >= len(batch)
            length = step(stream, piece, len(piece), last, start + made, room)
            if length == -errno.EBADMSG:
                raise ValueError("the data was altered, cut short or extended")
            made += core.check(length, "process a chunk")
        yield len(batch), ctypes.string_at(start, made)
        if not following:
            return
        batch = following


def encrypt(key: keys.Key, source: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Yields the count of bytes just read, and those to write. `source` must be buffered."""
    library, context = core.library(), core.Context()
    prefix = ctypes.create_string_buffer(core.constant("seal_header") + key.set.ciphertext_size)
    with _stream() as stream:
        public = ctypes.byref(key.public_struct)
        length = library.ntru_seal_begin(context.pointer, stream, public, prefix, len(prefix))
        yield 0, prefix.raw[: context.check(length, "encrypt")]
        yield from _pump(library.ntru_seal_chunk, stream, core.constant("seal_chunk"), source)


def decrypt(key: keys.Key, source: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """As encrypt(). The data is whole only if this ends without a ValueError."""
    if not key.is_private:
        raise ValueError("decryption needs a private key")
    library, context = core.library(), core.Context()
    prefix = source.read(core.constant("seal_header") + key.set.ciphertext_size)
    named = header(prefix)
    if named != (key.set, key.fingerprint[:8]):
        raise ValueError(
            f"the data is for the {named.set.name} key {named.key_id}, "
            f"and this is the {key.set.name} key {key.fingerprint[:8]}"
        )
    with _stream() as stream:
        private = ctypes.byref(key.struct)
        if library.ntru_open_begin(context.pointer, stream, private, prefix, len(prefix)) < 0:
            raise ValueError("the data was altered or cut short")
        yield len(prefix), b""
        size = core.constant("seal_chunk") + core.constant("seal_tag")
        yield from _pump(library.ntru_open_chunk, stream, size, source)
