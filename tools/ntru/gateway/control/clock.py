# SPDX-License-Identifier: Apache-2.0
"""The time that nodes are given, and what is put right once a wrong clock has been set.

Nodes date their readings by a steady clock, which nobody can set. It runs on through a restart of
the gateway. Only the wall clock can tell how long the machine was off: where that is in doubt a new
era begins, and a reading from the old one arrives with no time rather than a wrong one.
"""

import secrets
import time
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from ntru import console
from ntru.gateway.control import wire
from ntru.gateway.store import Mark, Store
from ntru.native import core

_MARK = "the nodes' clock"
#: The start of 2020. A clock that shows less has not been set.
_UNSET_BEFORE = 1_577_836_800
#: How long after the machine's start its clock may take to become as good as it was.
_PATIENCE_SECONDS = 120
_STEP_SECONDS = 1
_SAVE_SECONDS = 60
#: A smaller correction may be drift, which the older of the readings do not share.
_MEND_SECONDS = 60
_MEND_BATCH = 2000
_STRETCHES_MAX = 16


class Trust(IntEnum):
    UNSET = 0
    SET = 1
    SYNCHRONISED = 2


class Clocks(NamedTuple):
    wall: float
    uptime: float
    trust: Trust


def read_clocks() -> Clocks:
    wall, uptime = time.time(), time.clock_gettime(time.CLOCK_BOOTTIME)
    if wall < _UNSET_BEFORE:
        return Clocks(wall, uptime, Trust.UNSET)
    return Clocks(wall, uptime, Trust.SYNCHRONISED if core.lib.ntru_host_is_synced() else Trust.SET)


def machine_boot() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text()


@dataclass
class _Stretch:
    """The readings that were stamped between two steps of the wall clock."""

    after: int
    last: int
    #: The wall clock less the uptime, and the uptimes at which it began and ended.
    offset: float
    began: float
    ended: float
    trust: int


@dataclass
class _State:
    boot: str
    era: int
    #: The steady clock less the uptime.
    lead: float
    #: The clocks, and the newest reading, when they were last looked at.
    wall: float
    uptime: float
    trust: int
    newest: int
    #: Where the present stretch starts.
    after: int
    began: float
    #: The last command from before the machine started, whose expiry no step has a bearing on.
    inherited: int = 0


class Clock:
    """Call it in a transaction. `mending` is told the ids of readings that get other stamps."""

    def __init__(self, store: Store, mending: Callable[[int, int], None]) -> None:
        self._store, self._mending = store, mending
        self._save_at = 0.0
        self._boot = machine_boot()
        self._stretches: list[_Stretch] = []
        self._state: _State | None = None
        #: Readings may come while it waits for the time, and are the likeliest to need mending.
        self._start = read_clocks(), store.newest()
        (self._last_command,) = store.execute(
            "SELECT coalesce(max(id), 0) FROM commands"
        ).fetchone()
        if (mark := store.mark(_MARK)) is not None:
            self._state = _State(**mark.place["state"])
            if self._state.boot == self._boot:
                self._stretches = [_Stretch(*each) for each in mark.place["stretches"]]
        self.watch()

    @property
    def is_settled(self) -> bool:
        return self._state is not None and self._state.boot == self._boot

    def item(self, stamp: bytes) -> bytes:
        """For an answer; empty while the time is not known."""
        if self._state is None or not self.is_settled:
            return b""
        now = read_clocks()
        wall = 0 if now.trust is Trust.UNSET else now.wall
        return wire.time_item(stamp, self._state.era, now.uptime + self._state.lead, wall)

    def _settle(self, now: Clocks) -> None:
        old, (start, newest) = self._state, self._start
        new = _State(self._boot, secrets.randbits(32), 0, *start, newest, newest, start.uptime)
        if old is not None and old.trust == now.trust != Trust.UNSET and now.wall >= old.wall:
            new.era = old.era
            new.lead = old.uptime + old.lead + (now.wall - old.wall) - now.uptime
        elif old is not None and now.trust < old.trust and now.uptime < _PATIENCE_SECONDS:
            return
        new.inherited = self._last_command if old is not None else 0
        self._state, self._save_at = new, 0

    def watch(self) -> None:
        """Call it about once a second."""
        now, newest = read_clocks(), self._store.newest()
        if self._state is None or not self.is_settled:
            self._settle(now)
        if (state := self._state) is None or not self.is_settled:
            return
        if abs(step := (now.wall - now.uptime) - (state.wall - state.uptime)) > _STEP_SECONDS:
            self._note_step(state, now, newest, step)
        if now.trust != state.trust:
            self._save_at = 0
        state.wall, state.uptime, state.trust, state.newest = *now, newest
        self._mend(now)
        if now.uptime >= self._save_at:
            self.save()

    def _note_step(self, state: _State, now: Clocks, newest: int, step: float) -> None:
        offset = state.wall - state.uptime
        if state.trust < Trust.SYNCHRONISED and newest > state.after:
            ended = _Stretch(state.after, newest, offset, state.began, now.uptime, state.trust)
            self._stretches = [*self._stretches, ended][-_STRETCHES_MAX:]
        # A command keeps the time that it had left.
        self._store.execute(
            "UPDATE commands SET queued = queued + ?1, expires = expires + ?1"
            " WHERE finished IS NULL AND id > ?2 AND queued <= ?3",
            (step, state.inherited, now.uptime + offset),
        )
        # Those since the last look came on either side of the step, which their stamps tell.
        state.after, state.began, self._save_at = state.newest, state.uptime, 0

    def _mend(self, now: Clocks) -> None:
        """A few of the readings that a worse clock has stamped."""
        stretch = next((each for each in self._stretches if each.trust < now.trust), None)
        if stretch is None:
            return
        error = now.wall - now.uptime - stretch.offset
        query = "SELECT max(id) FROM (SELECT id FROM readings WHERE id > ? AND id <= ? LIMIT ?)"
        (last,) = self._store.execute(query, (stretch.after, stretch.last, _MEND_BATCH)).fetchone()
        self._save_at = 0
        if last is None or abs(error) < _MEND_SECONDS:
            self._stretches.remove(stretch)
            return
        self._mending(stretch.after + 1, last)
        low, high = stretch.offset + stretch.began, stretch.offset + stretch.ended
        mended = self._store.execute(
            "UPDATE readings SET received = received + ? WHERE id > ? AND id <= ?"
            " AND received BETWEEN ? AND ?",
            (error, stretch.after, last, low - _STEP_SECONDS, high + _STEP_SECONDS),
        ).rowcount
        stretch.after = last
        console.note(f"the clock was wrong by {-error:+.0f} s: put {mended} stored readings right")

    def save(self) -> None:
        if self._state is not None:
            place = {"state": asdict(self._state), "stretches": list(map(astuple, self._stretches))}
            self._store.set_mark(_MARK, Mark(None, place))
            self._save_at = self._state.uptime + _SAVE_SECONDS
