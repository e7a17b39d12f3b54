# SPDX-License-Identifier: Apache-2.0
"""Readings to an MQTT broker, at QoS 1. One counts as delivered once the broker has taken it."""

import socket
import time
from collections import deque
from contextlib import suppress
from typing import Any

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode

from ntru.gateway.outputs import formats
from ntru.gateway.outputs.base import Output
from ntru.gateway.outputs.broker import Settings
from ntru.gateway.outputs.homeassistant import Discovery
from ntru.gateway.store import Mark

_KEEPALIVE_SECONDS = 30
_ANSWER_SECONDS = 30
_POLL_SECONDS = 0.25
#: Messages that may await their acknowledgement, unless the broker allows fewer.
_WINDOW = 100
_BATCH = 250


class _Connection:
    """One connection, driven by its caller's thread. Any trouble raises OSError, and ends it."""

    def __init__(self, settings: Settings, gateway: str) -> None:
        self.status_topic = f"ntru/gateway/{gateway}/status"
        self.window = 0
        #: The ids of the messages that the broker has yet to acknowledge.
        self.unanswered: set[int] = set()
        self._refusal = ""
        self._heard = time.monotonic()

        protocol = paho.MQTTv5 if settings.version_5 else paho.MQTTv311
        # Otherwise the library would itself reconnect, with an older protocol.
        client = paho.Client(
            CallbackAPIVersion.VERSION2,
            f"ntru{gateway}",
            protocol=protocol,
            reconnect_on_failure=False,
        )
        client.on_connect, client.on_publish = self._connected, self._acknowledged
        client.max_inflight_messages_set(0)
        client.will_set(self.status_topic, "offline", qos=1, retain=True)
        if settings.user is not None:
            client.username_pw_set(settings.user, settings.password)
        if settings.tls is not None:
            client.tls_set_context(settings.tls)
        client.connect(*settings.address, keepalive=_KEEPALIVE_SECONDS)
        if isinstance(connected := client.socket(), socket.socket):
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._client = client

    def _connected(self, _client: Any, _user: Any, _flags: Any, reason: Any, told: Any) -> None:
        if reason.is_failure:
            self._refusal = f"the broker refused the connection: {reason}"
        else:
            self.window = min(_WINDOW, getattr(told, "ReceiveMaximum", _WINDOW))

    def _acknowledged(self, _client: Any, _user: Any, number: int, reason: Any, _told: Any) -> None:
        self._heard = time.monotonic()
        if reason.is_failure:
            self._refusal = f"the broker refused a message: {reason}"
        else:
            self.unanswered.discard(number)

    def publish(self, topic: str, payload: str, retain: bool) -> int:
        if not self.unanswered:
            self._heard = time.monotonic()
        number = self._client.publish(topic, payload, qos=1, retain=retain).mid
        self.unanswered.add(number)
        return number

    def exchange(self, seconds: float) -> None:
        """Send and receive, waiting at most so long for an answer."""
        result = self._client.loop(seconds)
        if self._refusal:
            raise OSError(self._refusal)
        if result != MQTTErrorCode.MQTT_ERR_SUCCESS:
            hint = "" if self.window else " before it accepted us; check TLS and the MQTT version"
            raise OSError(f"the broker ended the connection{hint}")
        waiting = self.unanswered or not self.window
        if waiting and time.monotonic() - self._heard > _ANSWER_SECONDS:
            raise OSError(f"the broker has not answered for {_ANSWER_SECONDS} s")

    def close(self) -> None:
        """Without a goodbye, so that the broker publishes the will."""
        if (connected := self._client.socket()) is not None:
            with suppress(OSError):
                connected.close()


class Mqtt(Output):
    """The store is the only queue: each connection starts behind the last delivered reading."""

    def __init__(self, settings: Settings) -> None:
        # The port may change with TLS, and all readings must not then be sent again.
        super().__init__(f"MQTT {settings.address.host}", f"MQTT broker {settings.address}")
        self._settings = settings
        self._connection: _Connection | None = None
        self._discovery: Discovery | None = None
        #: Topic, payload, retain, and the reading that it completes (or 0).
        self._waiting: deque[tuple[str, str, bool, int]] = deque()
        #: The message's id, and that reading.
        self._sent: deque[tuple[int, int]] = deque()
        self._taken = 0

    def _begin(self, place: Any) -> None:
        with self._store.transaction():
            self._gateway = self._store.gateway_id()

    def _secure(self) -> Mark:
        return self.progress()

    def _connect(self) -> _Connection:
        self._connection = _Connection(self._settings, self._gateway)
        status = self._connection.status_topic
        if self._settings.discovery is not None:
            self._discovery = Discovery(self._settings.discovery, status)
        self._waiting, self._sent = deque([(status, "online", True, 0)]), deque()
        self._taken = self.delivered
        return self._connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None

    def _take(self) -> None:
        with self._store.transaction():  # Rendering beside the gateway's commit would starve it.
            for reading in self._next(self._taken, _BATCH):
                topic = self._settings.topic(reading.node, reading.name, self._gateway)
                if self._discovery is not None:
                    news = self._discovery.news(reading, topic)
                    self._waiting.extend((*each, True, 0) for each in news)
                # Home Assistant subscribes only after it has seen the discovery.
                retain = self._discovery is not None
                self._waiting.append((topic, formats.to_json(reading), retain, reading.id))
                self._taken = reading.id

    def _step(self) -> None:
        connection = self._connection or self._connect()
        if not self._waiting:
            self._take()
        while self._waiting and len(self._sent) < connection.window:
            topic, payload, retain, reading = self._waiting.popleft()
            self._sent.append((connection.publish(topic, payload, retain), reading))
        if self._sent or self._waiting:
            try:
                connection.exchange(_POLL_SECONDS)
            finally:
                self._advance(connection)
        else:
            self._is_well()
            self._wait(_POLL_SECONDS)
            connection.exchange(0)

    def _advance(self, connection: _Connection) -> None:
        while self._sent and self._sent[0][0] not in connection.unanswered:
            if reading := self._sent.popleft()[1]:
                self.delivered = reading
                self._is_well()
