# SPDX-License-Identifier: Apache-2.0
"""Which nodes need attention. The page, the metrics, MQTT and `ntru status` all go by this.

SQLite does the counting and sorting, so a large fleet takes no memory and holds up no thread.
"""

import itertools
import re
import sqlite3
import statistics
import time
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ntru.gateway import battery
from ntru.gateway.control import queries
from ntru.gateway.pack import Record
from ntru.gateway.reader import Reader, Reading

#: The readings that a node is judged by.
READINGS = 32

_MISSED = 3
_GRACE_SECONDS = 5
#: For a node that has shown no pace, in a fleet where none has.
_PACE_SECONDS = 1200
_LOW_PERCENT = 20
_LOW_SECONDS = 7 * battery.DAY
#: A survey shares a process with the gateway. It reads histories for this long, and then rests
#: this many times as long as that took.
_SURVEY_SECONDS, _REST = 0.3, 9
#: More than it can read in that time.
_DUE_MAX = 5000
_COMMANDS_MAX = 10

#: What each node's history said, when it had sent so many readings.
_HABITS = "CREATE TEMP TABLE habits (node INTEGER PRIMARY KEY, judged, pace, low_battery)"
FLEET = "nodes LEFT JOIN habits ON habits.node = nodes.id"
_UNCHECKED = "readings > 0 AND judged IS NULL"
_SERVED = "listed AND NOT revoked"
_HEARD = f"{_SERVED} AND last_seen NOT NULL AND NOT ({_UNCHECKED})"
_SILENT = f":now - last_seen > {_MISSED} * coalesce(pace, :usual_pace) + {_GRACE_SECONDS}"

#: Conditions on FLEET, the most urgent first.
STATES = {
    "late": f"{_HEARD} AND {_SILENT}",
    "low_battery": f"{_SERVED} AND low_battery IS 1",
    "out_of_date": f"{_SERVED} AND {queries.OUT_OF_DATE}",
    "revoked": "listed AND revoked",
    "removed": "NOT listed",
}
#: A node has one of these; or none, until it has been heard and checked.
PRESENCES = {
    "online": f"{_HEARD} AND NOT {_SILENT}",
    **{state: STATES[state] for state in ("late", "revoked", "removed")},
}
_URGENCY = " ".join(f"WHEN {it} THEN {place}" for place, it in enumerate(STATES.values()))
#: Each puts first what is worst. Ties go by id.
ORDERS = {
    "attention": f"CASE {_URGENCY} ELSE {len(STATES)} END",
    "id": "nodes.id",
    "name": "name = '', fold(name)",
    "silence": "last_seen",
    "lost": "lost DESC",
    "rejects": "rejects DESC",
    "version": f"version_rank({queries.VERSION})",
    "commands": f"{queries.OPEN_COMMANDS} DESC",
}
_COUNTED = {"nodes": "listed", "unchecked": f"{_SERVED} AND {_UNCHECKED}", **PRESENCES, **STATES}
_MATCHES = ":search = '' OR instr(nodes.id, :search) OR instr(fold(name), :search)"


def _fold(text: str) -> str:
    """SQLite's own lower() knows only ASCII."""
    return unicodedata.normalize("NFKC", text).casefold()


def pace(history: Sequence[Reading]) -> float | None:
    """Seconds between readings, even for a node that resets between them."""
    if (interval := battery.interval(history)) is not None:
        return max(interval, battery.interval(history[-2:]) or 0)  # It may just have slowed down.
    times = [each.received if each.time is None else each.time for each in history]
    # What comes within a second is a backlog.
    gaps = [b - a for a, b in itertools.pairwise(times) if b - a >= 1]
    return statistics.median(gaps) if gaps else None


def _charge(record: Record) -> float | None:
    """As a multiple of what counts as low, if the record tells a battery's charge."""
    if not battery.is_number(record.value):
        return None
    lows: dict[str | None, float] = {"%EL": _LOW_PERCENT, "EL": _LOW_SECONDS}
    if "batt" in record.name.lower():
        lows |= {"%": _LOW_PERCENT, "/100": _LOW_PERCENT, "/": _LOW_PERCENT / 100}
    return record.value / lows[record.unit] if record.unit in lows else None


def _version_rank(version: str | None) -> str:
    """Text by which 1.9.0 comes before 1.10.0, and an unknown version last."""
    return "~" if version is None else re.sub("[0-9]+", lambda it: it[0].zfill(10), version)


class Survey(Reader):
    """A store's nodes, with their states as of the last `update()`."""

    def __init__(self, path: Path | str) -> None:
        super().__init__(path)
        self._db.execute(_HABITS)
        self._db.create_function("fold", 1, _fold, deterministic=True)
        self._db.create_function("version_rank", 1, _version_rank, deterministic=True)
        self.now = time.time()
        self._usual_pace: float = _PACE_SECONDS
        self._next = 0.0

    def ask(self, statement: str, **values: object) -> sqlite3.Cursor:
        """A statement that may hold the conditions above."""
        return self._db.execute(statement, dict(values, now=self.now, usual_pace=self._usual_pace))

    def update(self) -> None:
        """Go on to the present, and read some histories unless it is time to rest."""
        self.now = time.time()
        if (began := time.monotonic()) >= self._next:
            self.learn(anew=True)
            ended = time.monotonic()
            self._next = ended + _REST * (ended - began)

    def learn(self, anew: bool) -> int:
        """Read some histories that are unknown, or with `anew` have grown. Returns how many."""
        # First the unknown, of those the longest silent, and then the most outdated.
        query = f"""SELECT nodes.id, readings FROM {FLEET}
            WHERE {_SERVED} AND ({_UNCHECKED} OR :anew AND readings != judged)
            ORDER BY judged - readings, last_seen LIMIT {_DUE_MAX}"""
        due, count = self.ask(query, anew=anew).fetchall(), 0
        deadline = time.monotonic() + _SURVEY_SECONDS
        for node, readings in due:
            self.judge(node, readings, self.history(node, READINGS))
            count += 1
            if time.monotonic() > deadline:
                break
        if count:
            query = """SELECT pace FROM habits WHERE pace NOT NULL
                ORDER BY pace LIMIT 1 OFFSET (SELECT count(pace) / 2 FROM habits)"""
            (self._usual_pace,) = self.ask(query).fetchone() or (_PACE_SECONDS,)
        return count

    def judge(self, node: int, readings: int, history: Sequence[Reading]) -> None:
        """Take in the history of a node that has sent so many `readings`."""
        history = history[-READINGS:]
        latest = {key: record for each in history for key, record in each.latest.items()}
        low = any(it is not None and it <= 1 for it in map(_charge, latest.values()))
        habit = (node, readings, pace(history), low)
        self._db.execute("REPLACE INTO habits VALUES (?, ?, ?, ?)", habit)

    def states(self, node: int) -> list[str]:
        query = f"SELECT {', '.join(STATES.values())} FROM {FLEET} WHERE nodes.id = :node"
        return list(itertools.compress(STATES, self.ask(query, node=node).fetchone()))

    def control(self, node: int) -> dict[str, Any]:
        """A node's `firmware`, its latest `update`, and its commands that are `waiting`."""
        firmware = queries.firmware(self._db, node)
        query = """SELECT version, u.state, 1.0 * received / size, error FROM updates u
            JOIN rollouts ON id = rollout WHERE node = :node ORDER BY rollout DESC LIMIT 1"""
        update = self.ask(query, node=node).fetchone()
        commands = queries.open_commands(self._db, node)
        return {
            "firmware": firmware
            and {it: getattr(firmware, it) for it in ("board", "version", "trial")},
            "update": update
            and dict(zip(("version", "state", "share", "error"), update, strict=True)),
            "waiting": len(commands),
            "commands": [each._asdict() for each in commands[:_COMMANDS_MAX]],
        }

    def overview(self) -> dict[str, Any]:
        """The fleet's `versions`, its running or latest `rollouts`, and its `waiting` commands."""
        rollouts = queries.rollouts(self._db)
        return {
            "versions": queries.versions(self._db),
            "rollouts": [
                it._asdict() for it in rollouts if it.state == "running" or it in rollouts[:2]
            ],
            "waiting": sum(queries.open_counts(self._db).values()),
        }

    def counts(self) -> dict[str, int]:
        """Of the listed `nodes`, of those still `unchecked`, and of each state and presence."""
        counts = ", ".join(f"count(*) FILTER (WHERE {each})" for each in _COUNTED.values())
        return dict(
            zip(_COUNTED, self.ask(f"SELECT {counts} FROM {FLEET}").fetchone(), strict=True)
        )

    def matches(self, show: str, search: str = "") -> int:
        """How many nodes `chosen()` has in all."""
        query = f"SELECT count(*) FROM {FLEET} WHERE {STATES.get(show, 'listed')} AND ({_MATCHES})"
        return int(self.ask(query, search=_fold(search)).fetchone()[0])

    def chosen(
        self, show: str, sort: str, search: str = "", offset: int = 0, limit: int = -1
    ) -> list[int]:
        """The ids of the nodes in the state `show`, or with "" of all that are on the list."""
        query = f"""SELECT nodes.id FROM {FLEET} WHERE {STATES.get(show, "listed")} AND ({_MATCHES})
            ORDER BY {ORDERS[sort]}, nodes.id LIMIT :limit OFFSET :offset"""
        return [row[0] for row in self.ask(query, search=_fold(search), limit=limit, offset=offset)]
