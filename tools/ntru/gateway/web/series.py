# SPDX-License-Identifier: Apache-2.0
"""A node's readings as series: one for each name and unit, with each point at its own time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ntru.gateway import battery
from ntru.gateway.battery import is_number
from ntru.gateway.pack import Record
from ntru.gateway.reader import Reading

SERIES_MAX = 16
POINTS_MAX = 2000

#: What a node says of itself, and does not measure.
BOOKKEEPING = ("cycles", "cost_source", "dropped")


@dataclass
class _Series:
    last: Record
    #: When `last` was measured, if that is known.
    time: float | None
    #: Time, value, and the run of readings with none missing that it belongs to.
    points: list[tuple[float, float, int]] = field(default_factory=list)
    untimed: int = 0

    def add(self, record: Record, when: float | None, run: int) -> None:
        if not (is_number(record.value) or isinstance(record.value, bool)):
            return
        if when is None:
            self.untimed += 1
        else:
            self.points.append((when, float(record.value), run))

    def offer(self, record: Record, when: float | None) -> None:
        """Readings come in the order of measuring, unless a record has a time that says no."""
        if not record.time or when is None or self.time is None or when >= self.time:
            self.last, self.time = record, when

    def describe(self) -> dict[str, Any]:
        name, value, unit, _ = self.last
        points = sorted(self.points, key=lambda point: point[0])[-POINTS_MAX:]
        return {
            "name": name,
            "unit": unit,
            "last": value if is_number(value) or isinstance(value, bool) else str(value),
            "time": self.time,
            "points": [point[:2] for point in points],
            "breaks": [at for at in range(1, len(points)) if points[at][2] != points[at - 1][2]],
            "untimed": self.untimed,
        }


def _follows(before: Reading, reading: Reading) -> bool:
    """Whether no reading is missing between the two, or cannot be placed, as far as they tell."""
    if before.time is None and not all(each.when(None) for each in before.records):
        return False
    if before.seq is None or reading.seq is None:
        return True
    return reading.seq == (before.seq + 1 if reading.boot == before.boot else 0)


def _is_measurement(record: Record) -> bool:
    energy = record.name.startswith(battery.PREFIX) and record.unit == "J"
    return not energy and record.name != battery.POWER and record.name not in BOOKKEEPING


def of(history: Sequence[Reading]) -> list[dict[str, Any]]:
    """In `breaks` are the points that no line leads to. If there are too many, the latest stay."""
    series: dict[tuple[str, str | None], _Series] = {}
    seen: dict[tuple[str, str | None], int] = {}
    run = 0
    for index, reading in enumerate(history):
        run += index > 0 and not _follows(history[index - 1], reading)
        for record in filter(_is_measurement, reading.latest.values()):
            key, when = (record.name, record.unit), record.when(reading.time)
            series.setdefault(key, _Series(record, when)).offer(record, when)
            seen[key] = index
        for record in filter(_is_measurement, reading.records):
            series[record.name, record.unit].add(record, record.when(reading.time), run)
    shown = set(sorted(series, key=lambda key: -seen[key])[:SERIES_MAX])
    return [each.describe() for key, each in series.items() if key in shown]
