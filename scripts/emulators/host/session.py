# SPDX-License-Identifier: Apache-2.0
"""Both ends of <ntru/session.h>, for demonstrations and tests: all state lives in memory only.

Each end returns the messages that it sends. Time stands still unless you set `now`.
"""

import errno
import os
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ntru import keys
from ntru.gateway import drops
from ntru.keys import records
from ntru.native import core
from scripts.emulators.host import link

Random = Callable[[int], bytes]


def public_key(private: bytes) -> bytes:
    """The public half of a private key, as a blob."""
    return keys.load(private).public().blob


def record_max() -> int:
    return int(core.lib.NTRU_SESSION_OVERHEAD + core.lib.NTRU_LINK_PAYLOAD_MAX)


def _peek(waiting: deque[bytes], out: core.CData, size: int) -> int:
    if not waiting:
        return -errno.ENODATA
    if len(waiting[0]) > size:
        raise ValueError(f"a payload has at most {size} bytes, not {len(waiting[0])}")
    core.ffi.memmove(out, waiting[0], len(waiting[0]))
    return len(waiting[0])


class _End:
    def __init__(self, random: Random) -> None:
        #: Milliseconds.
        self.now = 0
        self._context = core.Context(random)
        self._buffer = core.buffer(record_max())
        self._sent: list[bytes] = []

    def _send(self, message: core.CData, length: int) -> int:
        self._sent.append(core.read(message, length))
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
        #: After `extend()`: what is in flash, and what the gateway said at the last resumption.
        self.ticket: bytes | None = None
        self.memo = b""
        self._acknowledged = 0
        self._kept = [bytes(record), bytes(key)]  # the structs point into them
        self._identity = link.identity(self._kept[0])
        self._node = self._context.struct(
            "ntru_session_node",
            ctx=self._context.pointer,
            sender=link.sender(self._context, self._identity, reserved),
            key=records.imported(self._kept[1]),
            record=self._buffer,
            record_size=len(self._buffer),
            now=lambda: self.now,
            send=self._send,
            next=self._next,
            acknowledged=self._pop,
            command=self._command,
            store_key=self._store_key,
            event=self._event,
        )

    def extend(self, ticket: bytes | None = None) -> None:
        """Offer an extended session. Call it before the first poll, with any stored `ticket`."""
        self.ticket = ticket
        self._extension = self._context.struct(
            "ntru_session_node",
            load_ticket=self._load_ticket,
            store_ticket=self._store_ticket,
            next_batch=self._next_batch,
            memo=self._memo,
        )
        for name in ("load_ticket", "store_ticket", "next_batch", "memo"):
            setattr(self._node, name, getattr(self._extension, name))
        self._node.extended = True

    def _load_ticket(self, out: core.CData) -> int:
        if self.ticket is None:
            return -errno.ENOENT
        core.ffi.memmove(out, self.ticket, len(self.ticket))
        return 0

    def _store_ticket(self, ticket: core.CData) -> int:
        self.ticket = core.read(ticket, core.lib.NTRU_SESSION_TICKET_SIZE) if ticket else None
        return 0

    def _next_batch(self, out: core.CData, size: int, number: core.CData) -> int:
        return self._next(out, size, number)

    def _memo(self, memo: core.CData, length: int) -> None:
        self.memo = core.read(memo, length)

    def _next(self, out: core.CData, size: int, number: core.CData) -> int:
        number[0] = self._acknowledged
        return _peek(self.readings, out, size)

    def _pop(self, _number: int) -> int:
        self.readings.popleft()
        self._acknowledged += 1
        return 0

    def _command(self, payload: core.CData, length: int) -> int:
        self.commands.append(core.read(payload, length))
        return 0

    def _store_key(self, key: core.CData, length: int) -> int:
        self._kept.append(core.read(key, length))
        imported = core.struct("ntru_public_key")
        result = core.lib.ntru_public_key_import(imported, self._kept[-1], length)
        if result == 0:
            self._identity.gateway = imported[0]
        return int(result)

    def _event(self, event: int) -> None:
        self.events.append(core.text(core.lib.ntru_session_event_name(event)))

    def poll(self) -> list[bytes]:
        wait = core.ffi.new("uint32_t *")
        result = core.lib.ntru_session_node_poll(self._node, wait)
        self.wait = wait[0]
        self._context.check(result, "poll the node")
        return self._take_sent()

    def receive(self, message: bytes) -> list[bytes]:
        """Raises core.NtruError if the node drops the message."""
        copy = core.ffi.from_buffer(bytearray(message))
        result = core.lib.ntru_session_node_receive(self._node, copy, len(message))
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
        self, own: Sequence[bytes], nodes: Mapping[int, Enrolment], random: Random = os.urandom
    ) -> None:
        super().__init__(random)
        self.delivered: list[link.Received] = []
        self._nodes = nodes
        self._kept = [bytes(key) for key in own]  # the structs point into them
        self._stats = core.struct("ntru_link_stats")
        count = max(len(nodes), 1)
        imported = [records.imported(key) for key in self._kept]
        shared = self._context.struct(
            "ntru_link_gateway",
            keys=core.ffi.new("struct ntru_private_key[]", [key[0] for key in imported]),
            key_count=len(own),
            find=self._find,
            store=self._store,
            stats=self._stats,
        )
        self._gateway = self._context.struct(
            "ntru_session_gateway",
            ctx=self._context.pointer,
            link=shared,
            slots=core.ffi.new("struct ntru_session_slot[]", count),
            slot_count=count,
            replies=core.ffi.new("struct ntru_session_reply[]", count),
            reply_count=count,
            buffer=self._buffer,
            buffer_size=len(self._buffer),
            now=lambda: self.now,
            send=lambda _node, *data: self._send(*data),
            deliver=self._deliver,
            command=self._command,
            command_done=self._command_done,
        )

    def extend(self) -> None:
        """Take offers of extended sessions. A batch is delivered as it is."""
        self._extension = self._context.struct(
            "ntru_session_gateway", deliver_batch=self._deliver_batch
        )
        self._gateway.deliver_batch = self._extension.deliver_batch
        self._gateway.extended = True

    def _find(self, node: int, peer: core.CData) -> int:
        if (known := self._nodes.get(node)) is None:
            return -errno.ENOENT
        if len(known.secret) != records.SECRET_SIZE:
            raise ValueError(f"a secret has {records.SECRET_SIZE} bytes, not {len(known.secret)}")
        peer.secret, peer.key = map(core.ffi.from_buffer, (known.secret, known.public_key))
        peer.key_len = len(known.public_key)
        peer.counter, peer.revoked = known.counter, known.revoked
        return 0

    def _store(self, node: int, counter: int) -> int:
        self._nodes[node].counter = counter
        return 0

    def _deliver(self, node: int, payload: core.CData, length: int) -> int:
        self.delivered.append(link.Received(node, core.read(payload, length)))
        return 0

    def _deliver_batch(self, node: int, _place: int, payload: core.CData, length: int) -> int:
        return self._deliver(node, payload, length)

    def _command(self, node: int, out: core.CData, size: int, number: core.CData) -> int:
        number[0] = self._nodes[node].commands_done
        return _peek(self._nodes[node].commands, out, size)

    def _command_done(self, node: int, _number: int) -> None:
        self._nodes[node].commands.popleft()
        self._nodes[node].commands_done += 1

    def receive(self, message: bytes) -> list[bytes]:
        """A message that is dropped is counted."""
        core.lib.ntru_session_gateway_receive(self._gateway, message, len(message))
        return self._take_sent()

    def revoke(self, node: int) -> None:
        self._nodes[node].revoked = True
        core.lib.ntru_session_gateway_forget(self._gateway, node)

    @property
    def dropped(self) -> dict[str, int]:
        """The counts that are not zero, by cause."""
        return drops.by_cause(self._stats)
