# SPDX-License-Identifier: Apache-2.0
"""Each node's retained state on MQTT: online, late or revoked."""

import sqlite3
import time
from collections import deque
from pathlib import Path

from ntru import console
from ntru.gateway.attention import FLEET, PRESENCES, Survey
from ntru.gateway.outputs.broker import Settings
from ntru.gateway.outputs.connection import Message
from ntru.gateway.outputs.publisher import Publisher
from ntru.gateway.schema import StoreError

_CHECK_SECONDS = 1.0
_PAUSE_SECONDS, _PAUSE_SECONDS_MAX = 2.0, 60.0
#: How many changes are looked up at a time, and how many go between two batches of readings.
_FOUND_MAX, _SENT_MAX = 5000, 100

#: What the broker has taken of each node, and when it last refused one.
_TOLD = "CREATE TEMP TABLE told (told_of INTEGER PRIMARY KEY, said, refused)"
_PRESENCE = " ".join(f"WHEN {it} THEN '{state}'" for state, it in PRESENCES.items())
_CHANGES = f"""SELECT nodes.id, CASE {_PRESENCE} END AS presence
    FROM {FLEET} LEFT JOIN told ON told_of = nodes.id
    WHERE presence NOT NULL AND presence IS NOT said ORDER BY refused LIMIT {_FOUND_MAX}"""


class States:
    """A refusal may cost the connection, so after one all states wait, and the readings go on."""

    def __init__(self, store: Path, settings: Settings, gateway: str, cleared: set[int]) -> None:
        """It keeps `cleared` up to date: the removed nodes whose state it has taken back.

        That is done only once, since another gateway may serve the node by the next start.
        """
        self._settings, self._gateway, self._cleared = settings, gateway, cleared
        self._survey = Survey(store)
        self._survey.ask(_TOLD)
        self._waiting: deque[tuple[int, str]] = deque()
        self._check_at, self._pause = 0.0, _PAUSE_SECONDS
        self._has_warned = False
        #: Set it when the broker may have lost what it retained.
        self.repeat = False

    def close(self) -> None:
        self._survey.close()

    def _note(self, node: int, said: str | None, refused: float | None = None) -> None:
        query = "REPLACE INTO told VALUES (:node, :said, :refused)"
        self._survey.ask(query, node=node, said=said, refused=refused)

    def _check(self) -> None:
        if self.repeat:
            self._survey.ask("UPDATE told SET said = NULL")
            self.repeat = False
        self._survey.update()
        began = time.monotonic()
        for node, state in (found := self._survey.ask(_CHANGES).fetchall()):
            if state == "removed" and node in self._cleared:
                self._note(node, state)
            else:
                self._waiting.append((node, state))
        ended = time.monotonic()
        rest = max(_CHECK_SECONDS, 20 * (ended - began))
        self._check_at = ended + (rest if len(found) < _FOUND_MAX else 0)

    def _message(self, node: int, state: str) -> Message:
        payload = b"" if state == "removed" else state.encode()
        return Message(self._settings.state_topic(node, self._gateway), payload, retain=True)

    def _send(self, publisher: Publisher) -> None:
        some = [self._waiting.popleft() for _ in range(min(len(self._waiting), _SENT_MAX))]
        messages = [self._message(*each) for each in some]
        refusals = list(publisher.send(messages))
        self._waiting.extendleft(reversed(some[len(refusals) :]))
        for refusal, (node, state), message in zip(refusals, some, messages, strict=False):
            if refusal is None:
                self._note(node, state)
                (self._cleared.add if state == "removed" else self._cleared.discard)(node)
                continue
            self._note(node, None, time.monotonic())
            if not self._has_warned:
                self._has_warned = True
                console.warn(
                    f"MQTT broker {self._settings.address} refuses {message.topic}:"
                    f" {refusal.cause}. It is tried again; --mqtt-state-topic moves it"
                )
        if any(refusals):
            self._waiting.clear()
            self._check_at = time.monotonic() + self._pause
            self._pause = min(2 * self._pause, _PAUSE_SECONDS_MAX)

    def tell(self, publisher: Publisher) -> bool:
        """Publish some of what has changed. Returns whether more waits."""
        try:
            if not self._waiting and time.monotonic() >= self._check_at:
                self._check()
            if self._waiting:
                self._send(publisher)
        except sqlite3.Error as error:
            raise StoreError(f"{self._survey.path}: {error}") from error
        return bool(self._waiting)
