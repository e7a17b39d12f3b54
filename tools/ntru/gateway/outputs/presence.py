# SPDX-License-Identifier: Apache-2.0
"""Whether a node is still there, and whether its last reading tells of the present."""

import itertools
from collections import deque
from typing import NamedTuple

from ntru.gateway.reader import Reading

#: The last readings, from which its interval is taken.
RECENT = 16

_LATE_INTERVALS = 3
_LATE_MARGIN_SECONDS = 10
_LATE_SECONDS_IF_UNKNOWN = 3600
#: Readings that are closer than this came in a burst.
_INTERVAL_MIN = 0.1
#: A reading that arrives older than this has waited in the node's queue.
_FRESH_SECONDS = 10
#: With no reading for so long, the queue is empty.
_DRAINED_SECONDS = 15
#: A stamp that is further ahead is from a wrong clock, and proves no life.
_AHEAD_SECONDS = 60


class _Heard(NamedTuple):
    boot: int | None
    seq: int | None
    time: float
    received: float

    @property
    def has_waited(self) -> bool:
        return self.received - self.time > _FRESH_SECONDS


class Presence:
    def __init__(self, late: float | None) -> None:
        """`late` is the longest silence in seconds, or None to go by the node's interval."""
        self._late = late
        self._recent: deque[_Heard] = deque(maxlen=RECENT)
        self._is_dated = False
        self._limit: float | None = None

    def take(self, reading: Reading) -> None:
        self._is_dated, self._limit = reading.time is not None, None
        if reading.time is not None:
            self._recent.append(_Heard(reading.boot, reading.seq, reading.time, reading.received))

    def _longest_silence(self) -> float:
        steps, across_resets = [], []
        for a, b in itertools.pairwise(self._recent):
            if a.seq is not None and b.seq is not None and a.boot == b.boot and b.seq > a.seq:
                steps.append((b.time - a.time) / (b.seq - a.seq))
            else:
                across_resets.append(b.time - a.time)
        interval = max(steps or across_resets, default=0)
        if interval >= _INTERVAL_MIN:
            return _LATE_INTERVALS * interval + _LATE_MARGIN_SECONDS
        return _FRESH_SECONDS if self._recent[-1].has_waited else _LATE_SECONDS_IF_UNKNOWN

    def is_alive(self, now: float) -> bool:
        """Whether its last measurement is as recent as can be expected."""
        if not self._recent:
            return False
        self._limit = self._limit or self._late or self._longest_silence()
        return -_AHEAD_SECONDS <= now - self._recent[-1].time <= self._limit

    def is_catching_up(self, now: float) -> bool:
        """Whether newer readings are likely to wait behind the last."""
        if not self._is_dated:
            return True
        last = self._recent[-1]
        if not last.has_waited or now - last.received >= _DRAINED_SECONDS:
            return False
        if len(self._recent) < 2 or not (before := self._recent[-2]).has_waited:
            return True
        # A node that is always slow sends at the pace at which it measures.
        return last.received - before.received < max((last.time - before.time) / 2, 1)
