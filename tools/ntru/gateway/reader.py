# SPDX-License-Identifier: Apache-2.0
"""Reads a store, even while a gateway writes it."""

import sqlite3
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from ntru.gateway import pack, schema


class Node(NamedTuple):
    id: int
    #: Empty if it has none.
    name: str
    #: Seconds since 1970.
    last_seen: float | None
    readings: int
    #: Gaps in `seq`.
    lost: int
    #: Readings that came again, and were not stored again.
    duplicates: int
    #: Dropped messages that named this node. Anyone can send those.
    rejects: int
    sessions: int
    revoked: bool
    #: The gateway key of its last session.
    key_id: str | None
    #: False once it has been deleted from the enrolment list.
    listed: bool


@dataclass(frozen=True)
class Reading:
    #: Rises in the order of arrival.
    id: int
    node: int
    name: str
    boot: int | None
    seq: int | None
    #: Seconds since 1970.
    received: float
    #: When it was measured; None if the node did not know.
    time: float | None
    records: list[pack.Record]
    #: The payload, if it is not SenML.
    payload: bytes | None = None
    #: The payload, if a part of it is missing from `records`.
    original: bytes | None = None

    @cached_property
    def latest(self) -> dict[str, pack.Record]:
        """The newest record of each series, under its name.

        A name that comes with several units is several series, each called `name[unit]`.
        """
        by_name = {record.name: record for record in self.records}
        if len(by_name) == len(self.records):
            return by_name
        now = self.received if self.time is None else self.time
        series: dict[tuple[str, str | None], pack.Record] = {}
        for record in self.records:
            other = series.setdefault((record.name, record.unit), record)
            if record.moment(now) >= other.moment(now):
                series[record.name, record.unit] = record
        units = Counter(name for name, _ in series)
        return {
            name if unit is None or units[name] == 1 else f"{name}[{unit}]": record
            for (name, unit), record in series.items()
        }

    @property
    def values(self) -> dict[str, pack.Value]:
        return {key: record.value for key, record in self.latest.items()}

    @property
    def units(self) -> dict[str, str]:
        return {key: record.unit for key, record in self.latest.items() if record.unit is not None}


_NODES = f"SELECT {', '.join(Node._fields)} FROM nodes"
_READINGS = """SELECT r.id, node, name, received, senml, payload
    FROM readings r JOIN nodes ON nodes.id = node"""


def _reading(
    number: int, node: int, name: str, received: float, senml: str | None, payload: bytes | None
) -> Reading:
    if senml is not None:
        try:
            it = pack.parse(senml)
        except ValueError:
            payload = senml.encode()  # One such row must not stop whoever reads the rest.
        else:
            time = None if it.age is None else pack.on_calendar(received - it.age)
            if (payload := it.payload) is None:
                return Reading(
                    number,
                    node,
                    name,
                    it.boot,
                    it.seq,
                    received,
                    time,
                    it.records,
                    None,
                    it.original,
                )
    return Reading(number, node, name, None, None, received, None, [], payload)


def _node(row: Any) -> Node:
    node = Node(*row)
    return node._replace(revoked=bool(node.revoked), listed=bool(node.listed))


class Reader:
    """For one thread at a time. Raises schema.StoreError if `path` is no store."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._db = self._connect()

    def _connect(self) -> sqlite3.Connection:
        return schema.connect(self.path, writable=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def gateway_id(self) -> str:
        """Random, and made with the store."""
        return str(self._db.execute("SELECT id FROM gateway").fetchone()[0])

    def nodes(self) -> list[Node]:
        """By id."""
        return list(map(_node, self._db.execute(f"{_NODES} ORDER BY id")))

    def node(self, node: int) -> Node | None:
        row = self._db.execute(f"{_NODES} WHERE id = ?", (node,)).fetchone()
        return None if row is None else _node(row)

    def history(self, node: int, limit: int = 200) -> list[Reading]:
        """A node's latest readings, oldest first."""
        query = f"""WITH RECURSIVE chain(id) AS (
                SELECT latest FROM nodes WHERE id = ?
                UNION ALL SELECT previous FROM readings JOIN chain USING (id) LIMIT ?)
            {_READINGS} WHERE r.id IN chain ORDER BY r.id"""
        return [_reading(*row) for row in self._db.execute(query, (node, limit))]

    def after(self, reading: int, limit: int) -> list[Reading]:
        """The readings that arrived next after the one with this id."""
        query = f"{_READINGS} WHERE r.id > ? ORDER BY r.id LIMIT ?"
        return [_reading(*row) for row in self._db.execute(query, (reading, limit))]

    def newest(self) -> int:
        """The id of the last reading, or 0."""
        return int(self._db.execute("SELECT max(id) FROM readings").fetchone()[0] or 0)

    def totals(self) -> dict[str, Any]:
        """Since the store was made. `rejects` has a count for each cause."""
        names = ("readings", "lost", "duplicates", "sessions")
        sums = ", ".join(f"coalesce(sum({name}), 0)" for name in names)
        row = self._db.execute(f"SELECT count(*), {sums} FROM nodes").fetchone()
        rejects = dict(self._db.execute("SELECT cause, count FROM rejects ORDER BY cause"))
        return {**dict(zip(("nodes", *names), row, strict=True)), "rejects": rejects}
