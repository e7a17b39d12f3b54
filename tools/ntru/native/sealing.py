# SPDX-License-Identifier: Apache-2.0
"""<ntru/seal.h> over streams of any length, in constant memory."""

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
    if len(start) < core.lib.NTRU_SEAL_HEADER_SIZE:
        raise ValueError("the data is cut short")
    chosen = [each for each in keys.sets().values() if each.id == start[5]]
    if start[4] != _VERSION or not chosen:
        raise ValueError("the data is damaged, or needs a later version of ntru")
    return Header(chosen[0], start[8:12].hex())


@contextmanager
def _stream() -> Iterator[core.CData]:
    stream = core.struct("ntru_seal_stream")
    try:
        yield stream
    finally:
        core.lib.ntru_wipe(stream, core.ffi.sizeof(stream[0]))


def _pump(
    step: Callable[..., int], stream: object, size: int, source: IO[bytes]
) -> Iterator[tuple[int, bytes]]:
    """Pass `source` through `step`, `size` bytes at a time. Yields bytes read, and their result."""
    room = size + core.lib.NTRU_SEAL_TAG_SIZE
    out = core.buffer(_BATCH * room)
    batch = source.read(_BATCH * size)
    while True:
        following = source.read(_BATCH * size) if len(batch) == _BATCH * size else b""
        made = 0
        for at in range(0, len(batch) or 1, size):
            piece, last = batch[at : at + size], not following and at + size >= len(batch)
            length = step(stream, piece, len(piece), last, out + made, room)
            if length == -errno.EBADMSG:
                raise ValueError("the data was altered, cut short or extended")
            made += core.check(length, "process a chunk")
        yield len(batch), core.read(out, made)
        if not following:
            return
        batch = following


def encrypt(key: keys.Key, source: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Yields the count of bytes just read, and those to write. `source` must be buffered."""
    context, size = core.Context(), core.lib.NTRU_SEAL_HEADER_SIZE + key.set.ciphertext_size
    prefix = core.buffer(size)
    with _stream() as stream:
        length = core.lib.ntru_seal_begin(context.pointer, stream, key.public_struct, prefix, size)
        yield 0, core.read(prefix, context.check(length, "encrypt"))
        yield from _pump(core.lib.ntru_seal_chunk, stream, core.lib.NTRU_SEAL_CHUNK_SIZE, source)


def decrypt(key: keys.Key, source: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """As encrypt(). The data is whole only if this ends without a ValueError."""
    if not key.is_private:
        raise ValueError("decryption needs a private key")
    context = core.Context()
    prefix = source.read(core.lib.NTRU_SEAL_HEADER_SIZE + key.set.ciphertext_size)
    named = header(prefix)
    if named != (key.set, key.fingerprint[:8]):
        raise ValueError(
            f"the data is for the {named.set.name} key {named.key_id}, "
            f"and this is the {key.set.name} key {key.fingerprint[:8]}"
        )
    with _stream() as stream:
        if core.lib.ntru_open_begin(context.pointer, stream, key.struct, prefix, len(prefix)) < 0:
            raise ValueError("the data was altered or cut short")
        yield len(prefix), b""
        size = core.lib.NTRU_SEAL_CHUNK_SIZE + core.lib.NTRU_SEAL_TAG_SIZE
        yield from _pump(core.lib.ntru_open_chunk, stream, size, source)
