# SPDX-License-Identifier: Apache-2.0
"""Which nodes need attention: the late, the revoked, and those whose battery is low."""

import itertools
import statistics
import time
from collections.abc import Sequence
from typing import NamedTuple

from ntru.gateway.pack import Record
from ntru.gateway.reader import Node, Reader, Reading
from ntru.gateway.web import battery

#: The most urgent first. A node that is removed from the list has no other.
STATES = ("late", "low_battery", "revoked", "removed")
#: The readings that a node is judged by.
READINGS = 32

_MISSED = 3
_GRACE_SECONDS = 5
#: For a node that has shown no pace, in a fleet where none has.
_PACE_SECONDS = 1200
_LOW_PERCENT = 20
_LOW_SECONDS = 7 * battery.DAY
#: The page shares a process with the gateway. A survey reads histories for this long, and the
#: next waits this many times as long as it took.
_SURVEY_SECONDS, _REST = 0.3, 9


class Habit(NamedTuple):
    """What a node's history says."""

    #: How many it had sent.
    readings: int
    pace: float | None
    low_battery: bool


def pace(history: Sequence[Reading]) -> float | None:
    """Seconds between readings, even for a node that resets between them."""
    if (interval := battery.interval(history)) is not None:
        return interval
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


def _habit(node: Node, history: Sequence[Reading]) -> Habit:
    latest = {key: record for each in history for key, record in each.latest.items()}
    charges = (_charge(record) for record in latest.values())
    low = any(charge is not None and charge <= 1 for charge in charges)
    return Habit(node.readings, pace(history), low)


class Survey:
    """The whole fleet and its states, kept between requests. For one thread at a time."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        #: Only of the nodes that have any.
        self.states: dict[int, list[str]] = {}
        #: Nodes whose history has not been read yet.
        self.unchecked = 0
        self._habits: dict[int, Habit] = {}
        self._usual_pace: float = _PACE_SECONDS
        self._next = 0.0

    def update(self, reader: Reader, now: float) -> None:
        if (began := time.monotonic()) < self._next:
            return
        self.nodes = reader.nodes()
        self._learn(reader)
        paces = [habit.pace for habit in self._habits.values() if habit.pace is not None]
        self._usual_pace = statistics.median(paces) if paces else _PACE_SECONDS
        self.states = {node.id: found for node in self.nodes if (found := self._of(node, now))}
        ended = time.monotonic()
        self._next = ended + _REST * (ended - began)

    def judge(self, node: Node, history: Sequence[Reading], now: float) -> list[str]:
        """The states of one node, as it is at this moment."""
        self._habits[node.id] = _habit(node, history[-READINGS:])
        return self._of(node, now)

    def _learn(self, reader: Reader) -> None:
        def backlog(node: Node) -> tuple[bool, float]:
            """First the unknown, of those the longest silent, and then the most outdated."""
            if (habit := self._habits.get(node.id)) is None:
                return False, node.last_seen or 0
            return True, habit.readings - node.readings

        due = [
            node
            for node in self.nodes
            if node.readings
            and (node.id not in self._habits or self._habits[node.id].readings != node.readings)
        ]
        due.sort(key=backlog)
        deadline = time.monotonic() + _SURVEY_SECONDS
        for node in due:
            self._habits[node.id] = _habit(node, reader.history(node.id, READINGS))
            if time.monotonic() > deadline:
                break
        self.unchecked = sum(node.id not in self._habits for node in due)

    def _of(self, node: Node, now: float) -> list[str]:
        if not node.listed:
            return ["removed"]
        if node.revoked:
            return ["revoked"]
        habit = self._habits.get(node.id)
        if node.last_seen is None or (habit is None and node.readings):
            return []
        patience = _MISSED * ((habit and habit.pace) or self._usual_pace) + _GRACE_SECONDS
        late = ["late"] if now - node.last_seen > patience else []
        return [*late, "low_battery"] if habit and habit.low_battery else late
