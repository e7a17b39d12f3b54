# SPDX-License-Identifier: Apache-2.0
"""Both ends of <ntru/link.h>, for demonstrations and tests: counters live in memory only."""

import ctypes
import itertools
import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ntru.native import core, structs


def frame(message: bytes) -> bytes:
    """The bytes that carry `message` on a serial line."""
    line = bytearray()
    raised: list[BaseException] = []

    def put(_user: None, byte: int) -> int:
        line.append(byte)
        return 0

    callback = structs.PutFn(core.guarded(put, raised))
    result = core.library().ntru_frame_write(message, len(message), callback, None)
    if raised:
        raise raised[0]
    core.check(result, "frame the message")
    return bytes(line)


def drops(stats: structs.Stats) -> dict[str, int]:
    """The counts that are not zero, by cause."""
    names = itertools.takewhile(bool, map(core.library().ntru_link_drop_name, itertools.count()))
    counts = zip(names, stats.dropped, strict=False)
    return {name.decode(): count for name, count in counts if count}


class _Reader:
    def __init__(self, stats: structs.Stats) -> None:
        self._buffer = ctypes.create_string_buffer(core.constant("frame_message_max"))
        self._reader = structs.FrameReader(
            ctypes.addressof(self._buffer), len(self._buffer), ctypes.pointer(stats)
        )

    def feed(self, line: bytes) -> Iterator[bytes]:
        read, reader = core.library().ntru_frame_read, ctypes.byref(self._reader)
        for byte in line:
            length = read(reader, byte)
            if length > 0:
                yield ctypes.string_at(self._buffer, length)


def unframe(line: bytes) -> list[bytes]:
    """The messages of the whole frames in `line`."""
    return list(_Reader(structs.Stats()).feed(line))


class Node:
    """A node with this provisioning record, whose first message has the counter `reserved` + 1."""

    def __init__(
        self, record: bytes, reserved: int = 0, random: Callable[[int], bytes] = os.urandom
    ) -> None:
        self._record = bytes(record)  # the identity points into it
        self._context = core.Context(random)
        identity = structs.Identity()
        result = core.library().ntru_provision_node_read(
            ctypes.byref(identity), self._record, len(self._record)
        )
        core.check(result, "read the node's record")
        self.id: int = identity.node
        reserve = structs.ReserveFn(core.guarded(lambda *_: 0, self._context.raised))
        self._sender = structs.Sender(
            ctypes.pointer(identity), core.uint32(reserved, "counter"), 1, reserve
        )

    def send(self, payload: bytes) -> bytes:
        """The sealed message, not yet framed."""
        out = ctypes.create_string_buffer(core.constant("message_overhead") + len(payload))
        length = core.library().ntru_link_send(
            self._context.pointer, ctypes.byref(self._sender), payload, len(payload), out, len(out)
        )
        return out.raw[: self._context.check(length, "send")]


class Received(NamedTuple):
    node: int
    payload: bytes


class Gateway:
    """A gateway with this provisioning record, and one serial line."""

    def __init__(self, record: bytes) -> None:
        #: The last accepted counter of each node.
        self.counters: dict[int, int] = {}
        self._bytes = bytes(record)  # the record points into them
        self._context = core.Context()
        self._record = structs.GatewayRecord()
        result = core.library().ntru_provision_gateway_read(
            self._context.pointer, ctypes.byref(self._record), self._bytes, len(self._bytes)
        )
        self._context.check(result, "read the gateway's record")
        self._stats = structs.Stats()
        self._reader = _Reader(self._stats)
        self._gateway = structs.Gateway(
            keys=ctypes.pointer(self._record.key),
            key_count=1,
            find=structs.FindFn(core.guarded(self._find, self._context.raised)),
            store=structs.StoreFn(core.guarded(self._store, self._context.raised)),
            stats=ctypes.pointer(self._stats),
        )

    def _find(self, _user: None, node: int, peer: Any) -> int:
        secret = ctypes.c_void_p()
        place: int = core.library().ntru_provision_gateway_find(
            ctypes.byref(self._record), node, ctypes.byref(secret)
        )
        peer[0] = structs.Peer(secret, self.counters.get(node, 0))
        return min(place, 0)

    def _store(self, _user: None, node: int, counter: int) -> int:
        self.counters[node] = counter
        return 0

    def receive(self, message: bytes) -> Received | None:
        """What a message holds, or None if it was counted and dropped."""
        node, out = ctypes.c_uint32(), ctypes.create_string_buffer(len(message) + 1)
        length = core.library().ntru_link_receive(
            self._context.pointer,
            ctypes.byref(self._gateway),
            message,
            len(message),
            ctypes.byref(node),
            out,
            len(out),
        )
        self._context.rethrow()
        return Received(node.value, out.raw[:length]) if length >= 0 else None

    def feed(self, line: bytes) -> list[Received]:
        """Take the next bytes from the line, and return the messages that they complete."""
        return [each for each in map(self.receive, self._reader.feed(line)) if each is not None]

    @property
    def accepted(self) -> int:
        return int(self._stats.accepted)

    @property
    def dropped(self) -> dict[str, int]:
        """The counts that are not zero, by cause."""
        return drops(self._stats)
