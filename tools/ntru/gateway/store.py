# SPDX-License-Identifier: Apache-2.0
"""Writes nodes, counters and readings to SQLite."""

import fcntl
import hashlib
import itertools
import json
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ntru.gateway import pack, repeats, schema
from ntru.gateway.reader import Reader
from ntru.gateway.repeats import Arrival, Try

#: A store that is restored from a backup cannot know which ids it has given out since. So each run
#: starts at the clock's microseconds or above, and at random within this span, in case the clock
#: has been put back too. Ids stay below 2**53, which any reader of JSON takes exactly.
_ID_SPAN = 1 << 36
_ID_CLOCK_MAX = 1 << 52

_SALT = b"zephyr-ntru store v1"

_INSERT = """INSERT INTO readings (id, node, origin, boot, seq, received, senml, payload, previous)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, (SELECT latest FROM nodes WHERE id = ?2))"""
#: If its numbers are above those of the node's last reading, and no record has overtaken it.
_INSERT_NEXT = """INSERT INTO readings (id, node, origin, boot, seq, received, senml, previous)
    SELECT ?3, ?1, ?9, ?4, ?5, ?2, ?10, latest FROM nodes WHERE id = ?1
    AND (boot IS NULL OR (boot, seq) < (?4, ?5))
    AND ((session, nonce) IS NOT (?6, ?7) OR record < ?8 + ?11)"""
_COUNT = "UPDATE nodes SET readings = readings + 1, last_seen = ?2, latest = ?3 WHERE id = ?1"
# A step back is a node whose counters have started again. `batch` is the last new reading that came
# first in its record: the node has done with all before that one.
_COUNT_AND_FOLLOW = """UPDATE nodes SET readings = readings + 1, last_seen = ?2, latest = ?3,
    lost = lost + CASE WHEN ?4 = boot AND ?5 > seq THEN ?5 - seq - 1
                       WHEN ?4 > boot THEN ?5 ELSE 0 END,
    batch = CASE WHEN (session, nonce, record) IS (?6, ?7, ?8) THEN batch ELSE ?3 END,
    boot = ?4, seq = ?5, session = ?6, nonce = ?7, record = ?8, anew = 0 WHERE id = ?1"""
_FOLLOW = "UPDATE nodes SET session = ?2, nonce = ?3, record = ?4, anew = 0 WHERE id = ?1"
_LAST = "SELECT boot, seq, session, nonce, record, anew FROM nodes WHERE id = ?"
_NUMBERED = """SELECT senml, received FROM readings
    WHERE node = ? AND boot = ? AND seq = ? AND origin = ? ORDER BY id DESC LIMIT 1"""
_RECENT = """SELECT 1 FROM readings INDEXED BY numbers WHERE node = ?1 AND boot = ?2 AND seq = ?3
    AND id >= (SELECT batch FROM nodes WHERE id = ?1)"""


class Counter(NamedTuple):
    #: Stands for one secret of one node.
    origin: int
    value: int


class Mark(NamedTuple):
    """How far an output or an input has come."""

    #: The last reading that an output has delivered; None for an input.
    reading: int | None
    place: Any = None


class Store(Reader):
    """The one writer of a store, which it makes if there is none.

    Threads share it by doing all that they do with it inside `transaction()`.
    """

    def __init__(self, path: Path | str) -> None:
        self._lock = threading.RLock()
        super().__init__(path)
        start = max(self.newest(), min(int(time.time() * 1e6), _ID_CLOCK_MAX))
        self._ids = itertools.count(start + 1 + secrets.randbelow(_ID_SPAN))

    def _connect(self) -> sqlite3.Connection:
        try:
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            if self.path.is_dir():
                raise schema.StoreError(f"{self.path} is a folder, not a store") from None
        # Two writers would each keep counters in memory, and so each accept a replay.
        self._claim = os.open(f"{self.path.resolve()}-lock", os.O_CREAT | os.O_RDWR, 0o600)
        try:
            fcntl.flock(self._claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return schema.connect(self.path, writable=True)
        except OSError as error:
            os.close(self._claim)
            if isinstance(error, BlockingIOError):
                raise schema.StoreError(f"{self.path} is in use by a gateway or bridge") from None
            raise

    def close(self) -> None:
        with self._lock:
            super().close()
            os.close(self._claim)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on the disk once the outermost block has ended."""
        with self._lock:
            try:
                if self._db.in_transaction:
                    yield
                    return
                with self._db:
                    self._db.execute("BEGIN IMMEDIATE")
                    yield
            except sqlite3.Error as error:
                raise schema.StoreError(f"{self.path}: {error}") from error

    @property
    def connection(self) -> sqlite3.Connection:
        """For code that other processes run on a connection of their own."""
        return self._db

    def execute(self, statement: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        return self._db.execute(statement, values)

    def set_node(self, node: int, name: str, revoked: bool = False) -> None:
        self.set_nodes([(node, name, revoked)])

    def set_nodes(self, nodes: Iterable[tuple[int, str, bool]]) -> None:
        """Each one's id, name, and whether it is revoked."""
        self._db.executemany(
            "INSERT INTO nodes (id, name, revoked) VALUES (?1, ?2, ?3)"
            " ON CONFLICT (id) DO UPDATE SET name = ?2, revoked = ?3, listed = 1"
            " WHERE (name, revoked, listed) != (?2, ?3, 1)",
            nodes,
        )

    def unlist(self, nodes: Iterable[int]) -> None:
        """A node that has left the enrolment list keeps its readings."""
        self._db.executemany("UPDATE nodes SET listed = 0 WHERE id = ?", zip(nodes))

    def unlist_others(self, listed: Container[int]) -> None:
        known = self._db.execute("SELECT id FROM nodes WHERE listed")
        self.unlist([node for (node,) in known if node not in listed])

    def counters(self, nodes: Sequence[tuple[int, bytes]]) -> list[Counter]:
        """For each id and secret, in the order of the ids.

        A counter outlives its enrolment, so that enrolling a node again admits no replay.
        """
        keys = [(node, hashlib.sha256(_SALT + secret).digest()[:16]) for node, secret in nodes]
        if not keys:
            return []
        insert = "INSERT OR IGNORE INTO counters (node, secret_hash) VALUES (?, ?)"
        self._db.executemany(insert, keys)
        query = "SELECT node, secret_hash, id, counter FROM counters WHERE node BETWEEN ? AND ?"
        found = {row[:2]: row[2:] for row in self._db.execute(query, (keys[0][0], keys[-1][0]))}
        return [Counter(*found[key]) for key in keys]

    def set_counter(self, origin: int, value: int) -> None:
        self._db.execute("UPDATE counters SET counter = ? WHERE id = ?", (value, origin))

    def record_sealed(self, origin: int, mac: int) -> None:
        self._db.execute("INSERT OR IGNORE INTO sealed VALUES (?, ?)", (origin, mac))

    def is_unheard(self, origin: int, counter: int, mac: int) -> bool:
        """Whether a sealed message with a spent counter is certainly no replay."""
        query = """SELECT ?2 > unrecorded AND NOT EXISTS
            (SELECT * FROM sealed WHERE origin = ?1 AND mac = ?3) FROM counters WHERE id = ?1"""
        return bool(self._db.execute(query, (origin, counter, mac)).fetchone()[0])

    def note_spent(self, node: int, session: int, nonce: int) -> None:
        """A hello has come with a spent counter.

        That of the last reading's session may just be late, and a later one may have lost its
        welcome. Any other shows that the node's counters have gone back.
        """
        query = """UPDATE nodes SET anew = 1 WHERE id = ?1
            AND (session IS NULL OR ?2 < session OR ?2 = session AND ?3 != nonce)"""
        self._db.execute(query, (node, session, nonce))

    def note_anew(self, node: int) -> None:
        self._db.execute("UPDATE nodes SET anew = 1 WHERE id = ?", (node,))

    def note_unnamed_session(self, node: int) -> None:
        """A gateway that does not name its sessions has opened another."""
        self._db.execute("UPDATE nodes SET nonce = 0 WHERE id = ? AND session IS NULL", (node,))

    def meet(self, node: int) -> None:
        """A bridge knows its nodes only from their readings."""
        self._db.execute("INSERT OR IGNORE INTO nodes (id) VALUES (?)", (node,))

    def add(self, origin: int, line: str, new: Try, now: float) -> bool:
        """Store a reading of a known node. False if it repeats one that is there."""
        node, numbers = new.pack.node, (new.pack.boot, new.pack.seq)
        if new.pack.boot is None:
            self._add_aside(node, origin, None, None, now, line, None)
            return True
        state = self._db.execute(_LAST, (node,)).fetchone()
        last = Arrival(*state[2:])
        if new.arrival.is_overtaken_by(last):
            stored = self._numbered(origin, new.pack, last)
            if stored and repeats.says_the_same(new.pack, stored.pack):
                self.count_duplicate(node, now)
                return False
            self._add_aside(node, origin, *numbers, now, line, None)
            return True
        if numbers == state[:2] or (new.arrival.batch and self._is_recent(new.pack, state[:2])):
            stored = self._numbered(origin, new.pack, last)
            if stored and repeats.is_repeat(new, stored):
                self._db.execute(_FOLLOW, (node, *new.arrival[:3]))
                self.count_duplicate(node, now)
                return False
        number = next(self._ids)
        self._db.execute(_INSERT, (number, node, origin, *numbers, now, line, None))
        self._db.execute(_COUNT_AND_FOLLOW, (node, now, number, *numbers, *new.arrival[:3]))
        return True

    def add_next(self, node: int, origin: int, line: str, arrival: Arrival, now: float) -> bool:
        """A short cut for a plain reading that can be no repeat. False if it takes `add()`."""
        if (numbers := pack.numbers_if_plain(line)) is None:
            return False
        values = (node, now, next(self._ids), *numbers, *arrival[:3])
        if not self._db.execute(_INSERT_NEXT, (*values, origin, line, arrival.batch)).rowcount:
            return False
        self._db.execute(_COUNT_AND_FOLLOW, values)
        return True

    def add_payload(self, node: int, origin: int, payload: bytes, now: float) -> None:
        """Store what is not SenML. Nothing in it tells whether it came before."""
        self._add_aside(node, origin, None, None, now, None, payload)

    def _add_aside(
        self,
        node: int,
        origin: int,
        boot: int | None,
        seq: int | None,
        now: float,
        line: str | None,
        payload: bytes | None,
    ) -> None:
        """A reading that says nothing of how far its node has come."""
        number = next(self._ids)
        self._db.execute(_INSERT, (number, node, origin, boot, seq, now, line, payload))
        self._db.execute(_COUNT, (node, now, number))

    def _is_recent(self, like: pack.Pack, last: tuple[int | None, int | None]) -> bool:
        """Whether a reading with these numbers may have been in one batch with the node's last."""
        if None in last or (like.boot, like.seq) > last:
            return False
        return self._db.execute(_RECENT, (like.node, like.boot, like.seq)).fetchone() is not None

    def _numbered(self, origin: int, like: pack.Pack, arrival: Arrival) -> Try | None:
        row = self._db.execute(_NUMBERED, (like.node, like.boot, like.seq, origin)).fetchone()
        return None if row is None else Try(pack.parse(row[0]), arrival, row[1])

    def find_line(self, line: str, parsed: pack.Pack, after: int, last: int) -> int | None:
        """The first id above `after`, and up to `last`, of a reading stored as this very line."""
        query = """SELECT min(id) FROM readings INDEXED BY numbers
            WHERE node = ? AND boot = ? AND seq = ? AND senml = ? AND id > ? AND id <= ?"""
        values = (parsed.node, parsed.boot, parsed.seq, line, after, last)
        found: int | None = self._db.execute(query, values).fetchone()[0]
        return found

    def count_duplicate(self, node: int, now: float) -> None:
        query = "UPDATE nodes SET duplicates = duplicates + 1, last_seen = ? WHERE id = ?"
        self._db.execute(query, (now, node))

    def count_session(self, node: int, key_id: str, now: float) -> None:
        query = "UPDATE nodes SET sessions = sessions + 1, key_id = ?, last_seen = ? WHERE id = ?"
        self._db.execute(query, (key_id, now, node))

    def count_rejects(self, causes: Mapping[str, int]) -> None:
        self._db.executemany(
            "INSERT INTO rejects VALUES (?1, ?2)"
            " ON CONFLICT (cause) DO UPDATE SET count = count + ?2",
            [each for each in causes.items() if each[1]],
        )

    def count_node_rejects(self, node: int, count: int) -> None:
        self._db.execute("UPDATE nodes SET rejects = rejects + ? WHERE id = ?", (count, node))

    def mark(self, name: str) -> Mark | None:
        row = self._db.execute(
            "SELECT reading, place FROM marks WHERE name = ?", (name,)
        ).fetchone()
        return None if row is None else Mark(row[0], json.loads(row[1]))

    def set_mark(self, name: str, mark: Mark) -> None:
        query = "INSERT OR REPLACE INTO marks VALUES (?, ?, ?)"
        self._db.execute(query, (name, mark.reading, json.dumps(mark.place)))
