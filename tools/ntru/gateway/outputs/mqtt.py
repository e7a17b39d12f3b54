# SPDX-License-Identifier: Apache-2.0
"""Readings to an MQTT broker. One counts as delivered once the broker has taken it."""

import time
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from ntru import console
from ntru.gateway.outputs import formats, marks
from ntru.gateway.outputs.base import BATCH, Output
from ntru.gateway.outputs.broker import Settings
from ntru.gateway.outputs.connection import Message, Refusal
from ntru.gateway.outputs.homeassistant import HomeAssistant
from ntru.gateway.outputs.publisher import Publisher
from ntru.gateway.outputs.states import States
from ntru.gateway.reader import Reading
from ntru.gateway.store import Mark, Store

_POLL_SECONDS = 0.25
_RETRY_SECONDS = 2.0
_RETRY_SECONDS_MAX = 60.0
#: A refusal may cost the connection, so a round of retries ends after so many.
_REFUSALS_MAX = 8
#: Stands for a refusal while a node catches up, so that its new readings wait their turn.
_BEHIND = Refusal("", 0)


class Mqtt(Output):
    """The store is the only queue: each connection starts behind the last delivered reading.

    A node of which the broker refuses a reading is held: the others go on, and its readings from
    that one on are tried again apart.
    """

    _publisher: Publisher

    def __init__(self, settings: Settings) -> None:
        user = "" if settings.user is None else f"{settings.user}@"
        name = f"MQTT {user}{settings.address} {settings.template}"
        super().__init__(name, f"MQTT broker {settings.address}")
        self._settings = settings
        self._is_connected = self._is_working = self._status_due = False
        self._home: HomeAssistant | None = None
        self._withdrawn: set[int] = set()
        self._cleared: set[int] = set()
        #: For each held node, the first reading that the broker lacks, and the last refusal.
        self._held: dict[int, int] = {}
        self._refusals: dict[int, Refusal] = {}
        #: The latest message to each other topic that it refuses.
        self._unsaid: dict[str, Message] = {}
        self._named: set[str] = set()
        #: The held nodes that this round has yet to try, and when each was last tried in vain.
        self._round: deque[int] = deque()
        self._tried: defaultdict[int, float] = defaultdict(float)
        self._round_at, self._pause, self._failures = 0.0, _RETRY_SECONDS, 0

    def identify(self, store: Store) -> None:
        """Version 1 of the store names only the host."""
        marks.rename(store, f"MQTT {self._settings.address.host}", self.name)

    def _begin(self, place: Any) -> None:
        with self._store.transaction():
            self._gateway = self._store.gateway_id()
        self._status = Message(self._settings.status_topic(self._gateway), b"online", retain=True)
        self._held = marks.held(Mark(self.delivered, place))
        self._withdrawn = set(place["withdrawn"] if place else ())
        self._cleared = set(place.get("cleared", ()) if place else ())
        self._states = States(self._store.path, self._settings, self._gateway, self._cleared)
        self._is_working = bool(self._held)
        if self._settings.discovery is not None:
            self._home = HomeAssistant(self._store, self._settings.discovery, self._withdrawn)

    def _run(self) -> None:
        with closing(self._states):
            super()._run()

    def progress(self) -> Mark:
        delivered, held = self.delivered, sorted(self._held.copy().items())
        withdrawn, cleared = sorted(self._withdrawn.copy()), sorted(self._cleared.copy())
        return Mark(delivered, {"held": held, "withdrawn": withdrawn, "cleared": cleared})

    def _secure(self) -> Mark:
        return self.progress()

    def is_busy(self, newest: int) -> bool:
        return super().is_busy(newest) or self._is_working

    def _disconnect(self) -> None:
        if self._is_connected:
            self._publisher.connection.close()
        self._is_connected = self._is_working = False

    def _warn(self, topic: str, refusal: Refusal, sequel: str) -> None:
        if topic not in self._named:
            self._named.add(topic)
            console.warn(f"{self.label} refuses {topic}: {refusal.cause}. {sequel}")

    def _render(self, readings: Sequence[Reading]) -> list[Message]:
        retain = self._home is not None
        with self._store.transaction():  # Rendering beside the gateway's commit would starve it.
            return [
                Message(
                    self._settings.topic(reading.node, reading.name, self._gateway),
                    formats.to_json(reading).encode(),
                    retain,
                    precious=True,
                )
                for reading in readings
            ]

    def _hold(self, reading: Reading, message: Message, refusal: Refusal) -> None:
        self._held.setdefault(reading.node, reading.id)
        self._refusals[reading.node] = refusal
        sequel = f"The readings of node {reading.node} wait in the store, and are tried again"
        self._warn(message.topic, refusal, sequel)

    def _as_worth_sending(self, reading: Reading, message: Message) -> Message | None:
        if reading.node not in self._held:
            return message
        refusal = self._refusals.get(reading.node, _BEHIND)
        if refusal.size is None:
            return message._replace(precious=False)
        return message if len(message.payload) < refusal.size else None

    def _deliver(self, readings: Sequence[Reading]) -> None:
        waiting = deque(zip(readings, self._render(readings), strict=True))
        while not self._stopping.is_set():
            worth = ((each, self._as_worth_sending(each, message)) for each, message in waiting)
            waiting = deque((each, message) for each, message in worth if message is not None)
            if not waiting:
                self.delivered = readings[-1].id
                return
            for refusal in self._publisher.send([message for _, message in waiting]):
                reading, message = waiting.popleft()
                if refusal is not None:
                    self._hold(reading, message, refusal)
                self.delivered = reading.id

    def _catch_up(self, node: int) -> bool:
        """Try some of a held node's readings. False if the broker refuses one."""
        limit = BATCH if self._refusals.get(node) is _BEHIND else 1
        with self._store.transaction():
            numbers = marks.of_node(self._store, node, self._held[node], self.delivered, limit)
            readings = [each for number in numbers for each in self._store.after(number - 1, 1)]
        if not readings:
            del self._held[node]
            self._refusals.pop(node, None)
            self._round.popleft()
            console.note(f"{self.label} has the readings of node {node}")
            return True
        messages = self._render(readings)
        outcomes = list(self._publisher.send(messages))
        for refusal, reading, message in zip(outcomes, readings, messages, strict=False):
            if refusal is not None:
                self._hold(reading, message, refusal)
                return False
            self._held[node], self._refusals[node] = reading.id + 1, _BEHIND
            self._named.discard(message.topic)
        return True

    def _say(self, messages: Sequence[Message]) -> None:
        """What is no reading. Only the latest message to a topic matters."""
        waiting = deque(each for each in messages if each.topic not in self._unsaid)
        self._unsaid |= {each.topic: each for each in messages if each.topic in self._unsaid}
        while waiting and not self._stopping.is_set():
            for refusal in self._publisher.send(list(waiting)):
                message = waiting.popleft()
                if refusal is not None:
                    self._unsaid[message.topic] = message
                    is_status = message == self._status
                    option = "--mqtt-status-topic" if is_status else "--home-assistant PREFIX"
                    self._warn(message.topic, refusal, f"It is tried again; {option} moves it")

    def _try_again(self) -> bool:
        """One step of a round over what has been refused. False if none is due."""
        if self._round:
            node = self._round[0]
            if not self._catch_up(node):
                self._tried[node] = time.monotonic()
                self._round.popleft()
                self._failures += 1
            if self._failures >= _REFUSALS_MAX:
                self._round.clear()
            self._round_at = time.monotonic() + self._pause
            return True
        if not (self._held or self._unsaid):
            self._pause = _RETRY_SECONDS
            self._round_at = time.monotonic() + self._pause
        if time.monotonic() < self._round_at:
            return False
        self._round, self._failures = deque(sorted(self._held, key=self._tried.__getitem__)), 0
        self._pause = min(2 * self._pause, _RETRY_SECONDS_MAX)
        refused = 0
        for topic in list(self._unsaid):
            self._say([self._unsaid.pop(topic)])
            if (refused := refused + (topic in self._unsaid)) >= _REFUSALS_MAX:
                break
        self._round_at = time.monotonic() + self._pause
        return True

    def _announce(self) -> bool:
        """The gateway's status, and what Home Assistant needs. False if there was no news."""
        publisher, home = self._publisher, self._home
        anew, restarted = publisher.reconnected, publisher.may_have_restarted
        publisher.reconnected = publisher.may_have_restarted = False
        self._status_due |= anew
        self._states.repeat |= restarted
        news: list[Message] = []
        if home is not None:
            status = None if self._status.topic in self._unsaid else self._status.topic
            home.follow(publisher.connection, anew, restarted, status)
            news = home.news()
            self._status_due |= home.take_wish_for_status()
        # What the broker retains of a node that has died since must be put right first.
        if self._status_due and (home is None or not home.is_announcing):
            self._status_due = False
            news.append(self._status)
        self._say(news)
        return bool(news) or (home is not None and home.has_news)

    def _step(self) -> None:
        if not self._is_connected:
            self._publisher = Publisher(self._settings, self._gateway)
            self._is_connected = True
        if self._try_again():
            self._is_working = True
            if self._round and self._round[0] not in self._refusals:
                return  # Until it has been tried, a node's new readings would be passed over.
        readings = self._next(self.delivered, BATCH)
        self._is_working |= bool(readings)
        if self._home is not None:
            self._home.take(readings)
        has_said = self._announce()
        if readings:
            self._deliver(readings)
        has_said |= self._states.tell(self._publisher)
        self._is_well()
        if not (readings or has_said or self._round or self._publisher.reconnected):
            self._is_working = False
            self._wait(_POLL_SECONDS)
            self._publisher.connection.idle()
