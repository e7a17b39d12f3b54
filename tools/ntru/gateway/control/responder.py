# SPDX-License-Identifier: Apache-2.0
"""Answers the nodes' requests, for a gateway or a bridge."""

import time
from collections.abc import Callable
from typing import Any

from ntru.gateway.control import commands, queries, rollouts, wire
from ntru.gateway.control.clock import Clock
from ntru.gateway.store import Store

PIECE_MAX = 1024

_LOOK_SECONDS = 0.1
_WATCH_SECONDS = 1
_SWEEP_SECONDS = 10


class Responder:
    """What it returns may be sent only once the transaction around the call has ended."""

    def __init__(self, store: Store, mending: Callable[[int, int], None] = lambda *_: None) -> None:
        self._store, self._db = store, store.connection
        self._commands, self._rollouts = commands.Commands(self._db), rollouts.Rollouts(self._db)
        self._version = None
        self._look_at = self._watch_at = self._sweep_at = 0.0
        with store.transaction():
            self._clock = Clock(store, mending)
        self.tend()

    def close(self) -> None:
        with self._store.transaction():
            self._clock.watch()
            self._clock.save()

    def _refresh(self) -> None:
        """`ntru send` and `ntru update` write to the store from outside."""
        if (version := self._db.execute("PRAGMA data_version").fetchone()) != self._version:
            self._version = version
            self._commands.reload()
            self._rollouts.reload()

    def tend(self) -> None:
        """Call it a few times a second, or more often."""
        if (now := time.monotonic()) < self._look_at:
            return
        self._look_at = now + _LOOK_SECONDS
        with self._store.transaction():
            self._refresh()
            if now >= self._watch_at:
                self._watch_at = now + _WATCH_SECONDS
                self._clock.watch()
                self._commands.is_undated = not self._clock.is_settled
                self._commands.expire()
            if now >= self._sweep_at:
                self._sweep_at = now + _SWEEP_SECONDS
                self._rollouts.tend()

    def queue(self, node: int, name: str, says: dict[str, Any], seconds: float | None) -> bool:
        """A command from MQTT. As commands.add()."""
        is_new = commands.add(self._db, node, name, says, seconds, "mqtt")
        self._commands.nodes.add(node)
        return is_new

    def has_mail(self, node: int) -> bool:
        """It needs no transaction."""
        return node in self._commands.nodes or self._rollouts.has_mail(node)

    def note(self, node: int, request: wire.Request) -> queries.Firmware | None:
        """Keep what a node reports of its firmware. Returns that, unless it is yet to tell."""
        known = queries.firmware(self._db, node)
        if request.firmware is not None and request.firmware != known:
            known = request.firmware
            self._db.execute(
                f"INSERT OR REPLACE INTO firmware (node, reported, {', '.join(known._fields)})"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (node, time.time(), *known),
            )
        return known if known is not None and known.digest == request.digest else None

    def answer(self, node: int, data: bytes, piece_max: int = PIECE_MAX) -> bytes | None:
        """None if `data` is no request."""
        try:
            request = wire.parse(data)
        except ValueError:
            self._store.count_rejects({"malformed": 1})
            return None
        self._refresh()
        firmware = self.note(node, request)
        if request.result is not None and (node in self._commands.nodes or request.stamp):
            self._commands.take(node, request.result)
        answer = bytes([request.serial])
        if request.stamp is not None:
            answer += self._clock.item(request.stamp)
        if firmware is None and request.firmware is None:
            answer += wire.item(wire.Kind.FIRMWARE)
        # After a command the node asks again, so an image can wait its turn.
        if command := self._commands.item(node):
            return answer + command
        if firmware is None:
            return answer
        return answer + self._rollouts.item(node, firmware, request.transfer, piece_max)

    def plain_command(self, node: int) -> tuple[int, bytes] | None:
        """For a node that makes no requests: a token, and the bytes to send."""
        self._refresh()
        self._rollouts.skip(node, rollouts.NO_UPDATES)
        return self._commands.plain(node)

    def plain_done(self, node: int, token: int) -> None:
        self._commands.take(node, wire.Result(token, 0, 0))
