# SPDX-License-Identifier: Apache-2.0
"""Both ends of <ntru/link.h>, for demonstrations and tests: counters live in memory only."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ntru.gateway import drops
from ntru.native import core


def frame(message: bytes) -> bytes:
    """The bytes that carry `message` on a serial line."""
    line = bytearray()

    def put(_user: core.CData, byte: int) -> int:
        line.append(byte)
        return 0

    callback = core.ffi.callback("ntru_frame_put_fn", put)
    result = core.lib.ntru_frame_write(message, len(message), callback, core.ffi.NULL)
    core.check(result, "frame the message")
    return bytes(line)


def identity(record: bytes) -> core.CData:
    """It points into the node's record."""
    found = core.struct("ntru_link_identity")
    result = core.lib.ntru_provision_node_read(found, record, len(record))
    core.check(result, "read the node's record")
    return found


def sender(context: core.Context, identity: core.CData, reserved: int) -> core.CData:
    members = {"identity": identity, "reserved": core.uint32(reserved, "counter"), "block": 1}
    return context.struct("ntru_link_sender", **members, reserve=lambda _: 0)


class _Reader:
    def __init__(self, stats: core.CData) -> None:
        size = core.lib.NTRU_FRAME_MESSAGE_MAX
        self._reader = core.struct(
            "ntru_frame_reader", buffer=core.buffer(size), size=size, stats=stats
        )

    def feed(self, line: bytes) -> Iterator[bytes]:
        for byte in line:
            length = core.lib.ntru_frame_read(self._reader, byte)
            if length > 0:
                yield core.read(self._reader.buffer, length)


def unframe(line: bytes) -> list[bytes]:
    """The messages of the whole frames in `line`."""
    return list(_Reader(core.struct("ntru_link_stats")).feed(line))


class Node:
    """A node with this provisioning record, whose first message has the counter `reserved` + 1."""

    def __init__(
        self, record: bytes, reserved: int = 0, random: Callable[[int], bytes] = os.urandom
    ) -> None:
        self._record = bytes(record)  # the identity points into it
        self._context = core.Context(random)
        self._sender = sender(self._context, identity(self._record), reserved)
        self.id: int = self._sender.identity.node

    def send(self, payload: bytes) -> bytes:
        """The sealed message, not yet framed."""
        out = core.buffer(core.lib.NTRU_FRAME_MESSAGE_MAX + len(payload))
        length = core.lib.ntru_link_send(
            self._context.pointer, self._sender, payload, len(payload), out, len(out)
        )
        return core.read(out, self._context.check(length, "send"))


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
        self._record = core.struct("ntru_provision_gateway")
        result = core.lib.ntru_provision_gateway_read(
            self._context.pointer, self._record, self._bytes, len(self._bytes)
        )
        self._context.check(result, "read the gateway's record")
        self._stats = core.struct("ntru_link_stats")
        self._reader = _Reader(self._stats)
        self._gateway = self._context.struct(
            "ntru_link_gateway",
            keys=core.ffi.addressof(self._record, "key"),
            key_count=1,
            find=self._find,
            store=self._store,
            stats=self._stats,
        )

    def _find(self, node: int, peer: core.CData) -> int:
        secret = core.ffi.addressof(peer, "secret")
        place: int = core.lib.ntru_provision_gateway_find(self._record, node, secret)
        peer.counter = self.counters.get(node, 0)
        return min(place, 0)

    def _store(self, node: int, counter: int) -> int:
        self.counters[node] = counter
        return 0

    def receive(self, message: bytes) -> Received | None:
        """What a message holds, or None if it was counted and dropped."""
        node, out = core.ffi.new("uint32_t *"), core.buffer(len(message) + 1)
        length = core.lib.ntru_link_receive(
            self._context.pointer, self._gateway, message, len(message), node, out, len(out)
        )
        self._context.rethrow()
        return Received(node[0], core.read(out, length)) if length >= 0 else None

    def feed(self, line: bytes) -> list[Received]:
        """Take the next bytes from the line, and return the messages that they complete."""
        return [each for each in map(self.receive, self._reader.feed(line)) if each is not None]

    @property
    def accepted(self) -> int:
        return int(self._stats.accepted)

    @property
    def dropped(self) -> dict[str, int]:
        """The counts that are not zero, by cause."""
        return drops.by_cause(self._stats)
