# SPDX-License-Identifier: Apache-2.0
"""The C link's gateway, with its counters and readings in a store. c/hub.h has the design."""

import errno
import struct
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ntru.fleet.enrolment import Enrolment
from ntru.fleet.index import Index, Row
from ntru.gateway import drops, pack
from ntru.gateway.control.responder import Responder
from ntru.gateway.repeats import Arrival, Try
from ntru.gateway.schema import StoreError
from ntru.gateway.store import Store
from ntru.keys import records
from ntru.native import core

_EVENT = struct.Struct("=3I")
_ARRIVAL = struct.Struct("=4I")
_HELLO = struct.Struct("=2I")
_MAC = struct.Struct("=q")


class Hub:
    """Ports feed it. Until `commit()` has returned, nothing that they hold may be sent."""

    def __init__(self, store: Store, responder: Responder | None = None) -> None:
        self._store, self._responder = store, responder or Responder(store)
        self._stats = core.struct("ntru_link_stats")
        self._unheard = core.ffi.callback("ntru_hub_unheard_fn", self._is_unheard)
        self._fetch = core.ffi.callback("ntru_hub_key_fn", self._fetch_key)
        made = core.lib.ntru_hub_new(self._stats, self._unheard, self._fetch)
        self.pointer = core.made(made, "the gateway")
        self._context = core.Context()
        self._mail = self._context.struct(
            "ntru_hub_mail",
            has_mail=self._responder.has_mail,
            command=self._plain_command,
            command_done=self._plain_done,
        )
        core.lib.ntru_hub_set_mail(self.pointer, self._mail)
        self._keys: object = None
        self._nodes: Mapping[int, Enrolment] = {}
        #: By node: the two digests of its `Row`, and what stands for its secret in the store.
        self._lines: dict[int, int] = {}
        self._standings: dict[int, int] = {}
        self._origins: dict[int, int] = {}
        self._events = bytearray()

    def close(self) -> None:
        core.lib.ntru_hub_free(self.pointer)

    def set_keys(self, keys: Sequence[bytes]) -> None:
        """Private keys, the newest first."""
        each = [records.imported(key) for key in keys]
        imported = core.ffi.new("struct ntru_private_key[]", [key[0] for key in each])
        core.lib.ntru_hub_set_keys(self.pointer, imported, len(keys))
        self._keys = (list(keys), imported)  # the C side points into both

    def set_nodes(self, nodes: Index) -> None:
        """A node whose secret, key and standing are unchanged keeps its session."""
        self.commit()
        with self._store.transaction():
            for _ in self.taking(nodes):
                pass
            self._store.unlist_others(self._lines)

    def taking(self, nodes: Index) -> Iterator[None]:
        """Follow a change of the nodes, in short steps between which the ports may be served."""
        self._nodes, gone = nodes, set(self._lines)
        for ids, rows in nodes.differences(self._lines):
            gone.difference_update(ids)
            if rows:
                self._enrol(rows)
            yield
        self.commit()
        with self._store.transaction():
            self._store.unlist(gone)
        for node in gone:
            core.lib.ntru_hub_remove(self.pointer, node)
            del self._lines[node], self._standings[node], self._origins[node]

    def _enrol(self, rows: Sequence[Row]) -> None:
        self.commit()  # What waits belongs to the enrolments as they were.
        new = [row for row in rows if row.standing != self._standings.get(row.node)]
        with self._store.transaction():
            self._store.set_nodes((row.node, row.name, row.revoked) for row in rows)
            counters = self._store.counters([(row.node, row.secret) for row in new])
        for (node, _, standing, _, secret, revoked), (origin, counter) in zip(
            new, counters, strict=True
        ):
            if result := core.lib.ntru_hub_enrol(self.pointer, node, secret, counter, revoked):
                core.check(result, f"enrol node {node}")
            self._standings[node], self._origins[node] = standing, origin
        self._lines.update((row.node, row.line) for row in rows)

    def _fetch_key(self, node: int, room: Any, size: int) -> int:
        try:
            key = (self._nodes[node].public_key or b"")[:size]
        except (OSError, KeyError):
            return -errno.EIO  # The list is being changed, and the node will try again.
        core.ffi.memmove(room, key, len(key))
        return len(key)

    def _is_unheard(self, node: int, counter: int, mac: int) -> bool:
        if self.has_news() and _MAC.pack(mac) in self._events:
            return False
        try:
            with self._store.transaction():
                return self._store.is_unheard(self._origins[node], counter, mac)
        except StoreError:
            return False  # The next commit fails too, and says why.

    def _plain_command(self, node: int, room: Any, _size: int, token: Any) -> int:
        if not self._responder.has_mail(node):
            return -errno.ENODATA
        with self._store.transaction():
            if (command := self._responder.plain_command(node)) is None:
                return -errno.ENODATA
        token[0], data = command
        core.ffi.memmove(room, data, len(data))
        return len(data)

    def _plain_done(self, node: int, token: int) -> None:
        with self._store.transaction():
            self._responder.plain_done(node, token)

    def _answer(self, node: int, event: bytes) -> None:
        answer = self._responder.answer(node, event[core.ffi.sizeof("struct ntru_hub_sender") :])
        if answer is not None:
            core.lib.ntru_hub_answer(self.pointer, node, event, answer, len(answer))

    def has_news(self) -> bool:
        """Whether `commit()` has anything to store."""
        self._context.rethrow()
        events = core.ffi.new("uint8_t **")
        if length := core.lib.ntru_hub_take_events(self.pointer, events):
            self._events += core.ffi.buffer(events[0], length)
        return bool(self._events)

    def commit(self) -> None:
        if not self.has_news():
            return
        events, at, now = bytes(self._events), 0, time.time()
        with self._store.transaction():
            while at < len(events):
                kind, node, number = _EVENT.unpack_from(events, at)
                at += _EVENT.size
                if kind <= core.lib.NTRU_HUB_PAYLOAD:
                    session, nonce, record, batch = _ARRIVAL.unpack_from(events, at)
                    arrival = Arrival(session, nonce, record, False, batch == 1)
                    self._add(kind, node, events[at + _ARRIVAL.size : at + number], arrival, now)
                    at += number
                elif kind == core.lib.NTRU_HUB_SEALED:
                    self._store.record_sealed(self._origins[node], *_MAC.unpack_from(events, at))
                    at += number
                elif kind == core.lib.NTRU_HUB_REQUEST:
                    self._answer(node, events[at : at + number])
                    at += number
                elif kind == core.lib.NTRU_HUB_COUNTER:
                    self._store.set_counter(self._origins[node], number)
                elif kind == core.lib.NTRU_HUB_SPENT:
                    self._store.note_spent(node, *_HELLO.unpack_from(events, at))
                    at += number
                elif kind == core.lib.NTRU_HUB_OPENED:
                    self._store.count_session(node, f"{number:08x}", now)
                else:
                    self._store.count_node_rejects(node, number)
        self._events.clear()

    def _add(self, kind: int, node: int, data: bytes, arrival: Arrival, now: float) -> None:
        if kind == core.lib.NTRU_HUB_SENML:
            line = data.decode("ascii")
            if self._store.add_next(node, self._origins[node], line, arrival, now):
                return
            try:
                parsed = pack.parse(line)
            except ValueError:
                pass  # Two of its numbers add up to more than a float holds: keep it as it is.
            else:
                self._store.add(self._origins[node], line, Try(parsed, arrival, now), now)
                return
        self._store.add_payload(node, self._origins[node], data, now)

    def sweep(self, other_rejects: Mapping[str, int]) -> None:
        """Erase expired sessions, and store the counts of what was dropped."""
        core.lib.ntru_hub_sweep(self.pointer)
        self.commit()
        with self._store.transaction():
            self._store.count_rejects({**drops.by_cause(self._stats), **other_rejects})
        core.lib.ntru_wipe(self._stats, core.ffi.sizeof(self._stats[0]))
