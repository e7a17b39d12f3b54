# SPDX-License-Identifier: Apache-2.0
"""Gives an image to chosen nodes: to a few first, and to no more once it has gone wrong."""

import secrets
import sqlite3
import time
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ntru import console
from ntru.gateway.control import commands, queries, wire
from ntru.gateway.control.queries import Firmware

#: After so long a silence, a node that was receiving gives up its place, and one that was
#: installing has failed.
SILENCE_SECONDS = 3600
NO_UPDATES = "its firmware takes no updates through the link"

_OPEN = "('waiting', 'receiving', 'installing')"
#: Progress is written so many times for each node.
_PROGRESS_STEPS = 10
_FAILURES: dict[int, str] = {
    wire.Phase.UNFIT: "the image does not fit its slot",
    wire.Phase.FLASH_FAILED: "its flash failed",
    wire.Phase.DAMAGED: "the image was damaged in its flash twice",
}
_EARLIEST = f"""SELECT node, min(rollout), state, received FROM updates
    WHERE state IN {_OPEN} AND rollout IN (SELECT rollout FROM images)"""


class Release(NamedTuple):
    version: str
    board: str
    hash: bytes
    size: int

    def runs_on(self, firmware: Firmware) -> bool:
        return firmware.hash == self.hash and not firmware.trial

    def why_unfit(self, firmware: Firmware) -> str | None:
        if firmware.board != self.board:
            return f"its board is {firmware.board}"
        if self.runs_on(firmware):
            return "it runs this image already"
        if firmware.room == 0:
            return NO_UPDATES
        if firmware.room < self.size:
            return f"its slot holds only {firmware.room:,} bytes"
        if wire.version_numbers(firmware.version) > wire.version_numbers(self.version):
            return f"it runs the newer {firmware.version}"
        return None


class Plan(NamedTuple):
    #: How many nodes must keep the image before others get it, how many may then be at it at once,
    #: and how many may fail.
    first: int
    at_once: int
    tolerance: int


def start(
    db: sqlite3.Connection, release: Release, data: bytes, nodes: Iterable[int], plan: Plan
) -> int:
    """Returns its number. It takes the nodes over from earlier rollouts. Raises ValueError."""
    causes = {}
    for node in nodes:
        firmware = queries.firmware(db, node)
        # Of all that a node has reported, only its board is sure to hold still.
        is_other = firmware is not None and firmware.board != release.board
        cause = release.why_unfit(firmware) if firmware is not None and is_other else None
        causes[node] = commands.why_unreachable(db, node) or cause
    if all(causes.values()):
        example = next((f" (node {node}: {cause})" for node, cause in causes.items()), "")
        raise ValueError(f"none of the nodes can take an image for {release.board}{example}")
    now = time.time()
    (number,) = db.execute(
        "INSERT INTO rollouts"
        " (version, board, hash, size, first, at_once, tolerance, token, created)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (*release, *plan, secrets.randbits(32), now),
    ).fetchone()
    db.execute("INSERT INTO images VALUES (?, ?)", (number, data))
    db.executemany(
        "UPDATE updates SET state = 'skipped', error = ?, changed = ?"
        " WHERE node = ? AND state IN ('waiting', 'receiving')",
        [(f"rollout {number} took it over", now, node) for node in causes if not causes[node]],
    )
    db.executemany(
        "INSERT INTO updates (rollout, node, state, error, changed) VALUES (?, ?, ?, ?, ?)",
        [(number, node, "skipped" if why else "waiting", why, now) for node, why in causes.items()],
    )
    return int(number)


def stop(db: sqlite3.Connection, number: int, reason: str) -> bool:
    """False if it was not running."""
    query = "UPDATE rollouts SET state = 'stopped', reason = ? WHERE id = ? AND state = 'running'"
    return db.execute(query, (reason, number)).rowcount > 0


def resume(db: sqlite3.Connection, number: int) -> bool:
    """The next failure stops it again. False if it was not stopped, or has no node left."""
    query = f"""UPDATE rollouts SET state = 'running', reason = NULL, tolerance = max(tolerance,
            (SELECT count(*) FROM updates
                WHERE rollout = ?1 AND state IN ('failed', 'rolled back')))
        WHERE id = ?1 AND state = 'stopped'
            AND EXISTS (SELECT * FROM updates WHERE rollout = ?1 AND state IN {_OPEN})"""
    return db.execute(query, (number,)).rowcount > 0


@dataclass
class _Rollout:
    number: int
    token: int
    is_running: bool
    release: Release
    plan: Plan
    counts: Counter[str]
    data: bytes
    crc: int

    @property
    def busy(self) -> int:
        return self.counts["receiving"] + self.counts["installing"]

    @property
    def has_place(self) -> bool:
        unproven = self.plan.first - self.counts["done"]
        return self.busy < min(self.plan.at_once, unproven if unproven > 0 else self.plan.at_once)


@dataclass(slots=True)
class _Update:
    node: int
    rollout: _Rollout
    state: str
    received: int


class Rollouts:
    """The gateway's side. Call all but `has_mail()` in a transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._rollouts: dict[int, _Rollout] = {}
        #: Each node's earliest that has not ended.
        self._updates: dict[int, _Update] = {}
        #: When each node that has a place last asked.
        self._heard: dict[int, float] = {}

    def reload(self) -> None:
        self._rollouts, self._updates = {}, {}
        for number, token, state, data, *rest in self._db.execute(
            f"SELECT id, token, state, data, {', '.join(Release._fields + Plan._fields)}"
            " FROM rollouts JOIN images ON rollout = id"
        ).fetchall():
            query = "SELECT state, count(*) FROM updates WHERE rollout = ? GROUP BY state"
            counts = Counter(dict(self._db.execute(query, (number,))))
            release, plan, crc = Release(*rest[:4]), Plan(*rest[4:]), zlib.crc32(data)
            rollout = _Rollout(number, token, state == "running", release, plan, counts, data, crc)
            self._rollouts[number] = rollout
            self._judge(rollout)
        before, self._heard = self._heard, {}
        self._follow(self._db.execute(f"{_EARLIEST} GROUP BY node"))
        self._heard |= {node: before[node] for node in self._heard.keys() & before.keys()}

    def _follow(self, rows: Iterable[tuple[int, int, str, int]]) -> None:
        for node, number, state, received in rows:
            self._updates[node] = _Update(node, self._rollouts[number], state, received)
            if state != "waiting":
                self._heard[node] = time.monotonic()

    def has_mail(self, node: int) -> bool:
        if (update := self._updates.get(node)) is None:
            return False
        if update.state == "waiting":
            return update.rollout.is_running and update.rollout.has_place
        return update.rollout.is_running or update.state == "installing"

    def _move(self, update: _Update, state: str, error: str | None = None) -> None:
        node, rollout = update.node, update.rollout
        rollout.counts.update({update.state: -1})
        rollout.counts.update({state: 1})
        update.state = state
        self._db.execute(
            "UPDATE updates SET state = ?, error = ?, received = ?, changed = ?"
            " WHERE node = ? AND rollout = ?",
            (state, error, update.received, time.time(), node, rollout.number),
        )
        if state in ("receiving", "installing"):
            self._heard[node] = time.monotonic()
            return
        self._heard.pop(node, None)
        if state != "waiting":
            del self._updates[node]
            self._follow(self._db.execute(f"{_EARLIEST} AND node = ? GROUP BY node", (node,)))
            self._judge(rollout, f"node {node}: {error}" if error else "")

    def _judge(self, rollout: _Rollout, cause: str = "") -> None:
        counts, title = rollout.counts, f"rollout {rollout.number} of {rollout.release.version}"
        if rollout.is_running and counts["rolled back"] + counts["failed"] > rollout.plan.tolerance:
            rollout.is_running = False
            stop(self._db, rollout.number, cause)
            console.warn(f"{title} has stopped: {cause}")
        if counts["waiting"] + rollout.busy == 0:
            self._db.execute("DELETE FROM images WHERE rollout = ?", (rollout.number,))
            del self._rollouts[rollout.number]
            if rollout.is_running:
                self._db.execute(
                    "UPDATE rollouts SET state = 'done' WHERE id = ?", (rollout.number,)
                )
                console.note(f"{title} is done: {counts['done']} nodes have taken it")

    def skip(self, node: int, cause: str) -> None:
        if (update := self._updates.get(node)) is not None:
            self._move(update, "skipped", cause)

    def tend(self) -> None:
        """Ends the wait for nodes that are gone."""
        long_ago = time.monotonic() - SILENCE_SECONDS
        for update in [self._updates[node] for node, at in self._heard.items() if at < long_ago]:
            if update.state == "installing":
                self._move(update, "failed", "it has not been heard since it was to install")
            else:
                self._move(update, "waiting")
        if self._updates:
            query = f"""SELECT node FROM updates JOIN nodes ON id = node WHERE state IN {_OPEN}
                AND rollout IN (SELECT rollout FROM images) AND (revoked OR NOT listed)"""
            for (node,) in self._db.execute(query).fetchall():
                self.skip(node, "it is no longer enrolled")

    def _give_way(self, update: _Update) -> None:
        """A later rollout leaves a node alone that is to install. This one never did."""
        query = f"""SELECT min(rollout) FROM updates
            WHERE node = ? AND rollout > ? AND state IN {_OPEN}"""
        (later,) = self._db.execute(query, (update.node, update.rollout.number)).fetchone()
        if later is not None:
            self._move(update, "skipped", f"rollout {later} took it over")

    def _has_ended(self, update: _Update, firmware: Firmware, ours: wire.Transfer | None) -> bool:
        release = update.rollout.release
        if release.runs_on(firmware) and (ours is not None or update.state == "installing"):
            update.received = release.size
            self._move(update, "done")
        elif ours is not None and ours.phase == wire.Phase.INSTALLED:
            cause = f"MCUboot refused the image, or it failed its trial; {firmware.version} runs"
            self._move(update, "rolled back", cause)
        elif ours is not None and ours.phase != wire.Phase.RECEIVING:
            self._move(update, "failed", _FAILURES.get(ours.phase, "it gave up"))
        elif (unfit := release.why_unfit(firmware)) is not None:
            self._move(update, "skipped", unfit)
        else:
            return False
        return True

    def item(
        self, node: int, firmware: Firmware, transfer: wire.Transfer | None, piece_max: int
    ) -> bytes:
        """Take a node's report. Returns what it should do next, for an answer; it may be empty."""
        if (update := self._updates.get(node)) is None or firmware.trial:
            return b""
        rollout = update.rollout
        token, size = rollout.token, rollout.release.size
        ours = transfer if transfer is not None and transfer.token == token else None
        if self._has_ended(update, firmware, ours):
            return b""
        if update.state == "waiting" and not self.has_mail(node):
            return b""
        offset = 0 if ours is None else min(ours.offset, size)
        state = "installing" if offset == size and rollout.is_running else "receiving"
        if state != update.state or abs(offset - update.received) >= size / _PROGRESS_STEPS:
            update.received = offset
            self._move(update, state)
        self._heard[node] = time.monotonic()
        if not rollout.is_running:
            self._give_way(update)
            return b""
        if ours is None:
            return wire.item(wire.Kind.TRANSFER, token, size, rollout.crc)
        if offset == size:
            return wire.item(wire.Kind.INSTALL, token)
        length = min(ours.wanted, piece_max) // wire.ALIGNMENT * wire.ALIGNMENT
        piece = rollout.data[offset : offset + length]
        return wire.item(wire.Kind.PIECE, token, offset, data=piece) if piece else b""
