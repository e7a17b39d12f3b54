# SPDX-License-Identifier: Apache-2.0
"""Both ends of <ntru/session.h>, for demonstrations and tests: all state lives in memory only.

Each end returns the messages that it sends. Time stands still unless you set `now`.
"""

import ctypes
import errno
import os
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ntru.keys import records
from ntru.native import core, link, structs

Random = Callable[[int], bytes]


def public_key(private: bytes) -> bytes:
    """The public half of a private key, as a blob."""
    key, out = records.imported(private), ctypes.create_string_buffer(len(private))
    length = core.library().ntru_public_key_export(ctypes.byref(key.public_key), 0, out, len(out))
    return out.raw[: core.check(length, "export a public key")]


def _memory(size: int) -> "ctypes.Array[ctypes.c_uint64]":
    return (ctypes.c_uint64 * (size // 8 + 1))()


def _peek(waiting: deque[bytes], out: int, size: int) -> int:
    if not waiting:
        return -errno.ENODATA
    if len(waiting[0]) > size:
        raise ValueError(f"a payload has at most {size} bytes, not {len(waiting[0])}")
    ctypes.memmove(out, waiting[0], len(waiting[0]))
    return len(waiting[0])


class _End:
    def __init__(self, random: Random) -> None:
        #: Milliseconds.
        self.now = 0
        self._context = core.Context(random)
        self._buffer = ctypes.create_string_buffer(core.constant("record_max"))
        self._sent: list[bytes] = []

    def _guard(self, callback: Callable[..., int]) -> Callable[..., int]:
        """Leaves out the first argument, `user`."""
        return core.guarded(lambda _, *rest: callback(*rest), self._context.raised)

    def _send(self, message: int, length: int) -> int:
        self._sent.append(ctypes.string_at(message, length))
        return 0

    def _take_sent(self) -> list[bytes]:
        self._context.rethrow()
        sent, self._sent = self._sent, []
        return sent


class Node(_End):
    """A node with this provisioning record and private key; its first counter is `reserved` + 1."""

    def __init__(
        self, record: bytes, key: bytes, reserved: int = 0, random: Random = os.urandom
    ) -> None:
        super().__init__(random)
        #: Append to it. A reading leaves once it is acknowledged.
        self.readings: deque[bytes] = deque()
        self.commands: list[bytes] = []
        self.events: list[str] = []
        #: How long the last poll asked to sleep, in milliseconds.
        self.wait = 0
        self._acknowledged = 0
        self._kept = [bytes(record), bytes(key)]  # the structs point into them
        self._identity = structs.Identity()
        result = core.library().ntru_provision_node_read(
            ctypes.byref(self._identity), self._kept[0], len(record)
        )
        core.check(result, "read the node's record")
        reserve = structs.ReserveFn(self._guard(lambda _: 0))
        sender = structs.Sender(
            ctypes.pointer(self._identity), core.uint32(reserved, "counter"), 1, reserve
        )
        self._members = structs.SessionNode(
            ctx=self._context.pointer,
            sender=ctypes.pointer(sender),
            key=ctypes.pointer(records.imported(self._kept[1])),
            record=ctypes.addressof(self._buffer),
            record_size=len(self._buffer),
            now=structs.NowFn(self._guard(lambda: self.now)),
            send=structs.BytesFn(self._guard(self._send)),
            next=structs.NextFn(self._guard(self._next)),
            acknowledged=structs.AcknowledgedFn(self._guard(self._pop)),
            command=structs.BytesFn(self._guard(self._command)),
            store_key=structs.BytesFn(self._guard(self._store_key)),
            event=structs.EventFn(self._guard(self._event)),
        )
        self._node = _memory(core.constant("session_node"))
        ctypes.memmove(self._node, ctypes.byref(self._members), ctypes.sizeof(self._members))

    def _next(self, out: int, size: int, number: Any) -> int:
        number[0] = self._acknowledged
        return _peek(self.readings, out, size)

    def _pop(self, _number: int) -> int:
        self.readings.popleft()
        self._acknowledged += 1
        return 0

    def _command(self, payload: int, length: int) -> int:
        self.commands.append(ctypes.string_at(payload, length))
        return 0

    def _store_key(self, key: int, length: int) -> int:
        self._kept.append(ctypes.string_at(key, length))
        imported = structs.PublicKey()
        result = core.library().ntru_public_key_import(
            ctypes.byref(imported), self._kept[-1], length
        )
        if result == 0:
            self._identity.gateway = imported
        return int(result)

    def _event(self, event: int) -> int:
        self.events.append(core.library().ntru_session_event_name(event).decode())
        return 0

    def poll(self) -> list[bytes]:
        wait = ctypes.c_uint32()
        result = core.library().ntru_session_node_poll(self._node, ctypes.byref(wait))
        self.wait = wait.value
        self._context.check(result, "poll the node")
        return self._take_sent()

    def receive(self, message: bytes) -> list[bytes]:
        """Raises core.NtruError if the node drops the message."""
        copy = ctypes.create_string_buffer(message)
        result = core.library().ntru_session_node_receive(self._node, copy, len(message))
        self._context.check(result, "take the gateway's message")
        return self._take_sent()


@dataclass
class Enrolment:
    """What a gateway knows of a node."""

    secret: bytes
    public_key: bytes
    counter: int = 0
    revoked: bool = False
    #: Append to it. A command leaves once the node has carried it out.
    commands: deque[bytes] = field(default_factory=deque)
    commands_done: int = 0


class Gateway(_End):
    """A gateway with these private keys, the newest first, and these nodes."""

    def __init__(
        self, keys: Sequence[bytes], nodes: Mapping[int, Enrolment], random: Random = os.urandom
    ) -> None:
        super().__init__(random)
        self.delivered: list[link.Received] = []
        self._nodes = nodes
        self._kept = [bytes(key) for key in keys]  # the structs point into them
        self._stats = structs.Stats()
        count = max(len(nodes), 1)
        self._slots = _memory(count * core.constant("session_slot"))
        self._replies = _memory(count * core.constant("session_reply"))
        shared = structs.Gateway(
            keys=(structs.PrivateKey * len(keys))(*map(records.imported, self._kept)),
            key_count=len(keys),
            find=structs.FindFn(self._guard(self._find)),
            store=structs.StoreFn(self._guard(self._store)),
            stats=ctypes.pointer(self._stats),
        )
        self._gateway = structs.SessionGateway(
            ctx=self._context.pointer,
            link=ctypes.pointer(shared),
            slots=ctypes.addressof(self._slots),
            slot_count=count,
            replies=ctypes.addressof(self._replies),
            reply_count=count,
            buffer=ctypes.addressof(self._buffer),
            buffer_size=len(self._buffer),
            now=structs.NowFn(self._guard(lambda: self.now)),
            send=structs.NodeBytesFn(self._guard(lambda _node, *data: self._send(*data))),
            deliver=structs.NodeBytesFn(self._guard(self._deliver)),
            command=structs.CommandFn(self._guard(self._command)),
            command_done=structs.CommandDoneFn(self._guard(self._command_done)),
        )

    def _find(self, node: int, peer: Any) -> int:
        if (known := self._nodes.get(node)) is None:
            return -errno.ENOENT
        if len(known.secret) != records.SECRET_SIZE:
            raise ValueError(f"a secret has {records.SECRET_SIZE} bytes, not {len(known.secret)}")
        secret, key = ctypes.cast(ctypes.c_char_p(known.secret), ctypes.c_void_p), known.public_key
        peer[0] = structs.Peer(secret, known.counter, key, len(key), known.revoked)
        return 0

    def _store(self, node: int, counter: int) -> int:
        self._nodes[node].counter = counter
        return 0

    def _deliver(self, node: int, payload: int, length: int) -> int:
        self.delivered.append(link.Received(node, ctypes.string_at(payload, length)))
        return 0

    def _command(self, node: int, out: int, size: int, number: Any) -> int:
        number[0] = self._nodes[node].commands_done
        return _peek(self._nodes[node].commands, out, size)

    def _command_done(self, node: int, _number: int) -> int:
        self._nodes[node].commands.popleft()
        self._nodes[node].commands_done += 1
        return 0

    def receive(self, message: bytes) -> list[bytes]:
        """A message that is dropped is counted."""
        gateway = ctypes.byref(self._gateway)
        core.library().ntru_session_gateway_receive(gateway, message, len(message))
        return self._take_sent()

    def revoke(self, node: int) -> None:
        self._nodes[node].revoked = True
        core.library().ntru_session_gateway_forget(ctypes.byref(self._gateway), node)

    @property
    def dropped(self) -> dict[str, int]:
        """The counts that are not zero, by cause."""
        return link.drops(self._stats)
