# SPDX-License-Identifier: Apache-2.0
"""Home Assistant's MQTT discovery: a device for each node, and an entity for each of its values.

Home Assistant takes each message as the present. So it is not given the readings, but each value
on a topic of its own, and only while that value is current.
"""

import itertools
import json
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ntru.gateway.outputs import entities, presence
from ntru.gateway.outputs.broker import Discovery
from ntru.gateway.outputs.connection import Connection, Message
from ntru.gateway.pack import Value
from ntru.gateway.reader import Reading
from ntru.gateway.store import Store

#: Retained messages stay on the broker, so a node that makes names up must not add them for ever.
_ENTITIES_MAX = 64
_NODES_AT_ONCE = 50
_CHECK_SECONDS = 2
#: It subscribes only some time after a discovery, so a broker that retains nothing needs repeats.
_REPEAT_SECONDS = (3, 15)


def _object_id(name: str) -> str:
    """Discovery allows letters, digits, `_` and `-`. No two names give the same result."""
    return re.sub(rb"\W", lambda found: b"-%02x" % ord(found[0]), name.encode()).decode() or "-"


@dataclass(slots=True)
class _Device:
    presence: presence.Presence
    name: str = ""
    #: The id of the last reading that it has taken.
    last: int = 0
    #: With the id of the reading that had it last, and its unit.
    values: dict[str, tuple[int, Value, str | None]] = field(default_factory=dict)
    #: For each topic, a hash of what it was last told.
    configs: dict[str, int] = field(default_factory=dict)
    states: dict[str, int] = field(default_factory=dict)
    #: Whether it was available, and catching up, when that was last told.
    standing: tuple[bool, bool] | None = None
    is_shown: bool = False

    def take(self, reading: Reading) -> None:
        if reading.id > self.last:
            self.last, self.name = reading.id, reading.name
            self.presence.take(reading)
        for key, (_, value, unit, _) in reading.latest.items():
            # An entity has one unit, or its history would mix them.
            is_another = key in self.values and self.values[key][2] != unit
            name = f"{key}[{unit or ''}]" if is_another else key
            known = self.values.get(name)
            if known[0] < reading.id if known else len(self.values) < _ENTITIES_MAX:
                self.values[name] = (reading.id, value, unit)


class HomeAssistant:
    def __init__(self, store: Store, options: Discovery, withdrawn: set[int]) -> None:
        """It keeps `withdrawn` up to date: the deleted nodes that Home Assistant was told of."""
        self._store, self._options, self._withdrawn = store, options, withdrawn
        self._births = {options.birth_topic, f"{options.prefix}/status"}
        self._devices: dict[int, _Device] = {}
        self._revoked: set[int] = set()
        self._deleted: set[int] = set()
        #: Withdrawn by the last `news()`, which may not have got through.
        self._withdrawing: set[int] = set()
        #: The id of the last reading that `take()` had.
        self._taken = 0
        #: The nodes that have yet to be announced again, and those that have changed.
        self._unannounced: deque[int] = deque()
        self._changed: dict[int, None] = {}
        self._repeats: list[tuple[float, int]] = []
        self._leftovers: list[Message] = []
        self._check_at = 0.0
        self._status_topic: str | None = None
        self._wants_status = False

    @property
    def is_announcing(self) -> bool:
        return bool(self._unannounced)

    @property
    def has_news(self) -> bool:
        return bool(self._unannounced or self._changed or self._withdrawing)

    def take_wish_for_status(self) -> bool:
        """Whether it may have missed the gateway's status since the last call."""
        wanted, self._wants_status = self._wants_status, False
        return wanted

    def follow(self, connection: Connection, anew: bool, restart: bool, status: str | None) -> None:
        """Before `news()`. `status` is the gateway's status topic, if the broker takes it."""
        self._connection = connection
        for topic in self._births if anew else ():
            connection.subscribe(topic)
        while connection.inbox:
            message = connection.inbox.popleft()
            if message.topic in self._births:
                restart |= message.payload == b"online" and not message.retain
            elif message.retain and message.payload:
                self._leftovers.append(Message(message.topic, b"", retain=True))
        if not restart:
            self._withdrawn |= self._withdrawing
        self._withdrawing.clear()
        if restart or status != self._status_topic:
            self._status_topic, self._wants_status, self._check_at = status, True, 0
            with self._store.transaction():
                heard = self._store.execute("SELECT id FROM nodes WHERE readings > 0")
                self._unannounced = deque(row[0] for row in heard)

    def take(self, readings: Iterable[Reading]) -> None:
        for reading in readings:
            self._device(reading.node).take(reading)
            self._changed[reading.node], self._taken = None, reading.id

    def _device(self, node: int) -> _Device:
        if node not in self._devices:
            self._devices[node] = _Device(presence.Presence(self._options.late))
            self._update(node, presence.RECENT)
        return self._devices[node]

    def _update(self, node: int, count: int) -> None:
        with self._store.transaction():
            for reading in self._store.history(node, count):
                self._devices[node].take(reading)

    def _standing(self, node: int, now: float) -> tuple[bool, bool]:
        known = self._devices[node].presence
        return node not in self._revoked and known.is_alive(now), known.is_catching_up(now)

    def _check(self) -> None:
        """For what changes with no reading."""
        query = "SELECT id, listed FROM nodes WHERE readings > 0 AND (revoked OR NOT listed)"
        with self._store.transaction():
            rows = self._store.execute(query).fetchall()
        self._revoked = {node for node, _ in rows}
        self._deleted = {node for node, listed in rows if not listed}
        self._changed |= dict.fromkeys(self._deleted ^ self._withdrawn)
        now, uptime = time.time(), time.monotonic()
        for node, device in self._devices.items():
            if node not in self._deleted and self._standing(node, now) != device.standing:
                self._changed[node] = None
        for node in (node for due, node in self._repeats if due <= uptime):
            self._devices[node].states.clear()
            self._changed[node], self._wants_status = None, True
        self._repeats = [each for each in self._repeats if each[0] > uptime]

    def news(self) -> list[Message]:
        """Some of what it has yet to be told."""
        if time.monotonic() >= self._check_at:
            self._check()
            self._check_at = time.monotonic() + _CHECK_SECONDS
        nodes = list(itertools.islice(self._changed, _NODES_AT_ONCE))
        for _ in range(min(len(self._unannounced), _NODES_AT_ONCE)):
            nodes.append(node := self._unannounced.popleft())
            self._device(node).configs.clear()
            self._device(node).states.clear()
        messages, self._leftovers = self._leftovers, []
        for node in dict.fromkeys(nodes):
            self._changed.pop(node, None)
            messages += self._withdraw(node) if node in self._deleted else self._tell(node)
        return messages

    def _topic(self, node: int, component: str, name: str) -> str:
        return f"{self._options.prefix}/{component}/ntru_{node}/{_object_id(name[:200])}"

    def _availability(self, node: int) -> str:
        return f"{self._options.prefix}/sensor/ntru_{node}/availability"

    def _withdraw(self, node: int) -> Iterator[Message]:
        """Only once, since another gateway may serve the node by the next start."""
        if node in self._withdrawn:
            return
        self._withdrawing.add(node)
        device = self._device(node)
        for name, (_, value, unit) in device.values.items():
            topic = self._topic(node, entities.describe(name, value, unit).component, name)
            yield from (Message(f"{topic}/{end}", b"", True) for end in ("config", "state"))
        yield Message(self._availability(node), b"", retain=True)
        device.configs.clear()
        device.states.clear()
        # The broker knows of values that the node has not sent for a long time.
        self._connection.subscribe(f"{self._options.prefix}/+/ntru_{node}/+/+")

    def _tell(self, node: int) -> Iterator[Message]:
        self._withdrawn.discard(node)
        device = self._device(node)
        self._update(node, 1)  # The output may be far behind the store.
        available, catching_up = device.standing = self._standing(node, time.time())
        configs: list[Message] = []
        states = {}
        for name, (reading, value, unit) in device.values.items():
            entity = entities.describe(name, value, unit)
            configs += self._announce(node, name, entity)
            if not reading <= self._taken < device.last:  # Else a newer one may lie in between.
                states[f"{self._topic(node, entity.component, name)}/state"] = entity.state
        if configs and not self._connection.retains:
            self._repeats += [(time.monotonic() + delay, node) for delay in _REPEAT_SECONDS]
        if catching_up or not available:
            states.clear()
        # While it catches up it is only as available as the values that are shown.
        device.is_shown = available and (device.is_shown or not catching_up)
        states[self._availability(node)] = "online" if device.is_shown else "offline"
        for topic, state in states.items():
            if device.states.get(topic) != hash(state):
                device.states[topic] = hash(state)
                yield Message(topic, state.encode(), retain=True)
        yield from configs

    def _announce(self, node: int, name: str, entity: entities.Entity) -> Iterator[Message]:
        device, topic = self._devices[node], self._topic(node, entity.component, name)
        form = hash((device.name, *entity.traits.items()))
        if device.configs.get(topic) == form:
            return
        device.configs[topic] = form
        other = "sensor" if entity.component == "binary_sensor" else "binary_sensor"
        if device.configs.pop(before := self._topic(node, other, name), None) is not None:
            yield Message(f"{before}/config", b"", retain=True)
        sources = filter(None, (self._availability(node), self._status_topic))
        config = {
            "name": name or None,
            "unique_id": f"ntru_{node}_{_object_id(name[:200])}",
            "state_topic": f"{topic}/state",
            "availability": [{"topic": each} for each in sources],
            "availability_mode": "all",
            "qos": self._connection.qos,
            "device": {"identifiers": [f"ntru_{node}"], "name": device.name or f"Node {node}"},
            **entity.traits,
        }
        payload = json.dumps(config, separators=(",", ":")).encode()
        yield Message(f"{topic}/config", payload, retain=True)
