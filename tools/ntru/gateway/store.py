# SPDX-License-Identifier: Apache-2.0
"""Writes nodes, counters and readings to SQLite."""

import fcntl
import hashlib
import json
import os
import re
import sqlite3
import threading
import time
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ntru.gateway import pack, schema
from ntru.gateway.reader import Reader

#: The samples fill these in anew for each try of a reading.
_PER_TRY = re.compile("cycles|energy_.*|cost_source|dropped")

_INSERT = """INSERT INTO readings (node, origin, boot, seq, received, senml, payload, previous)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, (SELECT latest FROM nodes WHERE id = ?1))
    ON CONFLICT DO NOTHING"""
# A node's readings come in order, so a step back is a node that was provisioned anew.
_COUNT = """UPDATE nodes SET readings = readings + 1, last_seen = ?2, latest = ?3,
    lost = lost + CASE WHEN ?4 = boot AND ?5 > seq THEN ?5 - seq - 1
                       WHEN ?4 > boot THEN ?5 ELSE 0 END,
    boot = coalesce(?4, boot), seq = coalesce(?5, seq) WHERE id = ?1"""
_COUNT_AGAIN = "UPDATE nodes SET duplicates = duplicates + 1, last_seen = ?2 WHERE id = ?1"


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

    def set_node(self, node: int, name: str, revoked: bool = False) -> None:
        self._db.execute(
            "INSERT INTO nodes (id, name, revoked) VALUES (?1, ?2, ?3)"
            " ON CONFLICT (id) DO UPDATE SET name = ?2, revoked = ?3, listed = 1",
            (node, name, revoked),
        )

    def unlist_others(self, listed: Container[int]) -> None:
        """A node that has left the enrolment list keeps its readings."""
        known = self._db.execute("SELECT id FROM nodes WHERE listed").fetchall()
        gone = [row for row in known if row[0] not in listed]
        self._db.executemany("UPDATE nodes SET listed = 0 WHERE id = ?", gone)

    def counter(self, node: int, secret: bytes) -> Counter:
        """It outlives the enrolment, so that enrolling a node again admits no replay."""
        key = (node, hashlib.sha256(b"zephyr-ntru store v1" + secret).digest()[:16])
        self._db.execute("INSERT OR IGNORE INTO counters (node, secret_hash) VALUES (?, ?)", key)
        query = "SELECT id, counter FROM counters WHERE node = ? AND secret_hash = ?"
        return Counter(*self._db.execute(query, key).fetchone())

    def set_counter(self, origin: int, value: int) -> None:
        self._db.execute("UPDATE counters SET counter = ? WHERE id = ?", (value, origin))

    def add(self, origin: int, line: str, parsed: pack.Pack, now: float) -> bool:
        """Store a reading of a known node. False if it is there already, from the same origin."""
        return self._add(parsed.node, origin, parsed.boot, parsed.seq, now, line, None)

    def add_payload(self, node: int, origin: int, payload: bytes, now: float) -> bool:
        """Store what is not SenML. Nothing in it tells whether it came before."""
        return self._add(node, origin, None, None, now, None, payload)

    def _add(
        self,
        node: int,
        origin: int,
        boot: int | None,
        seq: int | None,
        now: float,
        line: str | None,
        payload: bytes | None,
    ) -> bool:
        cursor = self._db.execute(_INSERT, (node, origin, boot, seq, now, line, payload))
        if cursor.rowcount == 0:
            cursor.execute(_COUNT_AGAIN, (node, now))
            return False
        cursor.execute(_COUNT, (node, now, cursor.lastrowid, boot, seq))
        return True

    def add_lines(self, lines: Iterable[str], now: float | None = None) -> int:
        """Store a Zephyr gateway's lines of SenML, and return how many were new.

        A node that is provisioned anew counts from boot 1 again, and no line tells of it. So a
        reading is a duplicate only if its measurements are the same too.
        """
        added = 0
        with self.transaction():
            for line in lines:
                parsed = pack.parse(line)
                measured = [it[:2] for it in parsed.records if not _PER_TRY.fullmatch(it.name)]
                digest = hashlib.sha256(json.dumps(measured).encode()).digest()
                origin = -1 - int.from_bytes(digest[:6], "big")
                self._db.execute("INSERT OR IGNORE INTO nodes (id) VALUES (?)", (parsed.node,))
                added += self.add(origin, line, parsed, time.time() if now is None else now)
        return added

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

    def prune(self, before: float, delivered: int, limit: int) -> int:
        """Of the `limit` oldest readings, delete those received `before` with ids to `delivered`.

        Each node's latest stays. It is the one that can come again, and it keeps the ids rising.
        """
        return self._db.execute(
            """DELETE FROM readings WHERE received < ? AND id IN (
                SELECT r.id FROM readings r JOIN nodes ON nodes.id = node
                WHERE r.id <= ? AND r.id != latest ORDER BY r.id LIMIT ?)""",
            (before, delivered, limit),
        ).rowcount
