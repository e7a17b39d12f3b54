# SPDX-License-Identifier: Apache-2.0
"""Deletes old readings, though the clock that stamped them may jump."""

import bisect
import time
from dataclasses import astuple, dataclass

from ntru.gateway.outputs import marks
from ntru.gateway.store import Mark, Store

_MARK = "the clock"
_DAY = 86400
#: The wall clock has jumped if it differs by more from the time that has passed.
_JUMP_SECONDS = 1
_SAVE_SECONDS = 60
_ERAS_MAX = 200
#: The start of 2020. A clock that shows less has not been set.
_UNSET_BEFORE = 1_577_836_800
_BATCH = 500
_BATCHES = 40

_NEXT = """SELECT r.id, node, received, r.id = latest FROM readings r JOIN nodes ON nodes.id = node
    WHERE r.id > ? AND r.id <= ? ORDER BY r.id LIMIT ?"""


def _clocks() -> tuple[float, float]:
    """The wall clock, and the seconds since the machine started, which nobody can set."""
    return time.time(), time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


@dataclass
class _Era:
    """The readings between two jumps. Its times are those of the wall clock as it is set today."""

    last: int
    #: By then all of them had arrived.
    ended: float
    #: The sum of the jumps since.
    shift: float = 0
    #: A lower stamp means nothing. With None, no stamp does.
    least: float | None = 0


class _History:
    """Tells how old a reading is at least, from the jumps that the clock has made since."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._save_at = 0.0
        if (mark := store.mark(_MARK)) is None:
            (self.now, self._uptime), self._newest = _clocks(), store.newest()
            self._eras = [_Era(self._newest, self.now, least=_UNSET_BEFORE)]
        else:
            self.now, self._uptime, self._newest, eras = mark.place
            self._eras = [_Era(*each) for each in eras]

    def watch(self) -> None:
        newest = self._store.newest()
        now, uptime = _clocks()
        # Only the wall clock could tell for how long the machine was off, so that does not count.
        running = uptime - self._uptime if uptime >= self._uptime else uptime
        passed = max(0, min(running, now - self.now))
        if abs(jump := now - self.now - passed) > _JUMP_SECONDS:
            self._end_era(_Era(self._newest, self.now))
            for era in self._eras:
                era.ended += jump
                era.shift += jump
            self._end_era(_Era(newest, now, least=None))  # They came on either side of the jump.
            self._save_at = 0
        self.now, self._uptime, self._newest = now, uptime, newest
        if uptime >= self._save_at:
            self.save()

    def _end_era(self, era: _Era) -> None:
        if era.last > self._eras[-1].last:
            self._eras.append(era)
        if len(self._eras) > _ERAS_MAX:
            del self._eras[0]
            self._eras[0].least = None

    def save(self) -> None:
        place = (self.now, self._uptime, self._newest, list(map(astuple, self._eras)))
        self._store.set_mark(_MARK, Mark(None, place))
        self._save_at = self._uptime + _SAVE_SECONDS

    def distrust(self, first: int, last: int) -> None:
        self.watch()
        ends = [era.last for era in self._eras]
        for era in self._eras[bisect.bisect_left(ends, first) : bisect.bisect_left(ends, last) + 1]:
            era.least = None
        self.save()

    def arrival(self, reading: int, stamp: float) -> tuple[float, bool]:
        """The latest time at which it can have arrived, and whether that rests on its stamp."""
        index = bisect.bisect_left(self._eras, reading, key=lambda era: era.last)
        era = self._eras[index] if index < len(self._eras) else _Era(reading, self.now)
        if era.least is None or stamp < era.least or stamp + era.shift > era.ended:
            return era.ended, False
        return stamp + era.shift, True


class Retention:
    """It watches the clock even with no limit, since a later run may have one."""

    def __init__(self, store: Store, keep_days: float | None) -> None:
        self._store, self._keep_days = store, keep_days
        #: Where a pass over the old readings goes on.
        self._after = 0
        with store.transaction():
            self._history = _History(store)
            self._history.watch()

    def tend(self) -> None:
        """Call it about once a second."""
        with self._store.transaction():
            self._history.watch()
            if self._keep_days is not None:
                self._prune(self._history.now - self._keep_days * _DAY)

    def distrust(self, first: int, last: int) -> None:
        """These readings get other stamps, in the transaction that is under way."""
        self._history.distrust(first, last)

    def close(self) -> None:
        with self._store.transaction():
            self._history.watch()
            self._history.save()

    def _prune(self, before: float) -> None:
        # By the stored marks: after a crash, that is where the outputs start again.
        outputs = marks.of_outputs(self._store).values()
        delivered = min((mark.reading or 0 for mark in outputs), default=self._store.newest())
        held = [marks.held(mark) for mark in outputs]
        for _ in range(_BATCHES):
            rows = self._store.execute(_NEXT, (self._after, delivered, _BATCH)).fetchall()
            more = len(rows) == _BATCH
            for reading, node, stamp, is_latest in rows:
                arrival, by_stamp = self._history.arrival(reading, stamp)
                if arrival > before and by_stamp:
                    more = False  # All behind it are younger still, whatever their stamps say.
                    break
                # A node's latest reading is the one that can come again.
                needed = is_latest or any(node in it and reading >= it[node] for it in held)
                if arrival <= before and not needed:
                    self._store.execute("DELETE FROM readings WHERE id = ?", (reading,))
            self._after = rows[-1][0] if more else 0
            if not more:
                break
