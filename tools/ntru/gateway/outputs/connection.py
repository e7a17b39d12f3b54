# SPDX-License-Identifier: Apache-2.0
"""One connection to an MQTT broker, within the limits that the broker has."""

import socket
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode

from ntru.gateway.outputs.broker import Settings

_KEEPALIVE_SECONDS = 30
_ANSWER_SECONDS = 30
_ECHO_SECONDS = 2
_POLL_SECONDS = 0.25
#: Messages that may await their acknowledgement, unless the broker allows fewer.
_WINDOW = 100
#: MQTT 3.1.1 cannot state a number, and this is Mosquitto's.
_WINDOW_UNSTATED = 20
_PACKET_MAX = 1 << 28
#: The QoS and retain flag of the will, best first; None for no will. A broker refuses a will that
#: is beyond its limits or its access list, and with MQTT 3.1.1 that alone tells of the limits.
_WILLS = ((1, True), (1, False), (0, True), (0, False), None)
_NOT_AUTHORIZED = ("Not authorized", "Bad user name or password")
#: Reasons that say nothing against a shorter message to the same topic.
_TOO_LARGE = "Packet too large"


class Message(NamedTuple):
    topic: str
    payload: bytes
    retain: bool = False
    #: Where the broker would not report a refusal, it has to send this one back.
    precious: bool = False


class Refusal(NamedTuple):
    cause: str
    #: Payloads of this size or more are not worth sending to the topic. None if all are: the
    #: broker may have taken the message.
    size: int | None


class Ended(OSError):
    """The connection is gone."""


@dataclass
class _Sent:
    message: Message
    awaits_ack: bool = False
    awaits_echo: bool = False
    refusal: Refusal | None = None
    #: When the broker has certainly had it, or when it left if no acknowledgement is due.
    since: float = 0


class Connection:
    """It is driven by its caller's thread. Any trouble raises OSError, and ends it."""

    def __init__(self, settings: Settings, gateway: str, will: tuple[int, bool] | None) -> None:
        #: The broker's limits.
        self.qos, self.retains = will or _WILLS[0]
        self._window, self._packet_max = _WINDOW_UNSTATED, _PACKET_MAX
        self._keepalive = _KEEPALIVE_SECONDS
        #: What came to the topics of `subscribe()`.
        self.inbox: deque[paho.MQTTMessage] = deque()
        self._version_5 = settings.version_5
        self._verdict: Any = None
        self._farewell = ""
        self._heard = time.monotonic()
        self._sent: deque[_Sent] = deque()
        self._unacknowledged: dict[int, _Sent] = {}
        self._barrier: int | None = None
        self._echoing: set[str] = set()
        self._status = settings.status_topic(gateway)

        protocol = paho.MQTTv5 if settings.version_5 else paho.MQTTv311
        # Otherwise the library would itself reconnect, with an older protocol.
        self._client = client = paho.Client(
            CallbackAPIVersion.VERSION2,
            f"ntru{gateway}",
            protocol=protocol,
            reconnect_on_failure=False,
        )
        client.on_connect, client.on_disconnect = self._connected, self._disconnected
        client.on_publish, client.on_message = self._acknowledged, self._received
        client.on_unsubscribe = self._unsubscribed
        client.max_inflight_messages_set(0)
        if will is not None:
            client.will_set(self._status, "offline", *will)
        if settings.user is not None:
            client.username_pw_set(settings.user, settings.password)
        if settings.tls is not None:
            client.tls_set_context(settings.tls)
        client.connect(*settings.address, keepalive=_KEEPALIVE_SECONDS)
        if isinstance(connected := client.socket(), socket.socket):
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    @classmethod
    def open(cls, settings: Settings, gateway: str) -> "Connection":
        """With the best will that the broker takes."""
        verdict = None
        for will in _WILLS:
            if will is not None and str(verdict) in _NOT_AUTHORIZED:
                continue
            connection = cls(settings, gateway, will)
            verdict = connection._await_verdict()
            if verdict is not None and not verdict.is_failure:
                return connection
            connection.close()
        if verdict is None:
            raise OSError(
                "the broker ended the connection before it accepted us;"
                " check TLS and the MQTT version"
            )
        raise OSError(f"the broker refused the connection: {verdict}")

    def _await_verdict(self) -> Any:
        with suppress(Ended):
            self._await(lambda: self._verdict is not None)
        return self._verdict

    def _connected(self, _client: Any, _user: Any, _flags: Any, reason: Any, told: Any) -> None:
        self._verdict = reason
        if self._version_5:
            self.qos = min(1, getattr(told, "MaximumQoS", 1))
            self.retains = bool(getattr(told, "RetainAvailable", True))
            self._window = min(_WINDOW, getattr(told, "ReceiveMaximum", _WINDOW))
            self._packet_max = getattr(told, "MaximumPacketSize", _PACKET_MAX)
            self._keepalive = getattr(told, "ServerKeepAlive", 0) or _KEEPALIVE_SECONDS

    def _disconnected(self, _client: Any, _user: Any, flags: Any, reason: Any, _told: Any) -> None:
        if flags.is_disconnect_packet_from_server:
            self._farewell = f": {reason}"

    def _acknowledged(self, _client: Any, _user: Any, number: int, reason: Any, _told: Any) -> None:
        if (sent := self._unacknowledged.pop(number, None)) is not None:
            sent.awaits_ack = False
            sent.since = self._heard = time.monotonic()
            if reason.is_failure:
                size = len(sent.message.payload) if reason == _TOO_LARGE else 0
                sent.refusal = Refusal(str(reason), size)

    def _received(self, _client: Any, _user: Any, message: paho.MQTTMessage) -> None:
        if message.topic not in self._echoing:
            self.inbox.append(message)
            return
        for sent in self._sent:
            if sent.awaits_echo and sent.message[:2] == (message.topic, message.payload):
                sent.awaits_echo = False
                self._heard = time.monotonic()
                break

    def _unsubscribed(self, _client: Any, _user: Any, number: int, *_: Any) -> None:
        if number == self._barrier:
            self._barrier, self._heard = None, time.monotonic()

    @property
    def reports_refusals(self) -> bool:
        """Only MQTT 5 does, and only in an acknowledgement."""
        return self._version_5 and self.qos > 0

    def _exchange(self, seconds: float) -> None:
        try:
            result = self._client.loop(seconds)
        except (KeyError, ValueError) as error:  # A reason code that the library does not expect.
            raise Ended("the broker ended the connection") from error
        if result != MQTTErrorCode.MQTT_ERR_SUCCESS or self._client.socket() is None:
            raise Ended(f"the broker ended the connection{self._farewell}")

    def _await(self, is_done: Callable[[], bool]) -> None:
        start = time.monotonic()
        while not is_done():
            if time.monotonic() - max(start, self._heard) > _ANSWER_SECONDS:
                self.close()
                raise OSError(f"the broker has not answered for {_ANSWER_SECONDS} s")
            try:
                self._exchange(_POLL_SECONDS)
            except Ended:
                if not is_done():  # The answer may have come just before the end.
                    raise

    def settle(self) -> None:
        """Return once the broker has dealt with all that was sent, and is still there."""
        # The library has no call for a ping. This is answered too, and changes nothing.
        result, self._barrier = self._client.unsubscribe(self._status)
        if result != MQTTErrorCode.MQTT_ERR_SUCCESS:
            raise Ended(f"the broker ended the connection{self._farewell}")
        self._await(lambda: self._barrier is None)

    def idle(self) -> None:
        self._exchange(0)
        # Not every version of the library keeps to a keep-alive that the broker has set.
        if time.monotonic() - self._heard > self._keepalive / 2:
            self.settle()

    def subscribe(self, topic: str) -> None:
        self._client.subscribe(topic)

    def _size(self, message: Message) -> int:
        """Of the PUBLISH packet (MQTT 5, 3.3)."""
        rest = 2 + len(message.topic.encode()) + 2 * self.qos + self._version_5
        rest += len(message.payload)
        return 1 + -(-rest.bit_length() // 7) + rest

    def _publish(self, message: Message) -> None:
        sent = _Sent(message, since=time.monotonic())
        self._sent.append(sent)
        if (size := self._size(message)) > self._packet_max:
            cause = f"it has {size} bytes, and the maximum packet size is {self._packet_max}"
            sent.refusal = Refusal(cause, len(message.payload) - (size - self._packet_max) + 1)
            return
        sent.awaits_echo = message.precious and not self.reports_refusals
        if sent.awaits_echo and message.topic not in self._echoing:
            self._echoing.add(message.topic)
            self.subscribe(message.topic)
        retain = message.retain and self.retains
        number = self._client.publish(message.topic, message.payload, self.qos, retain).mid
        if self.qos > 0:
            sent.awaits_ack, self._unacknowledged[number] = True, sent

    def _has_outcome(self) -> bool:
        sent = self._sent[0]
        if sent.awaits_echo and not sent.awaits_ack:
            if time.monotonic() - max(sent.since, self._heard) < _ECHO_SECONDS:
                return False
            cause = (
                "it does not send the message back. With MQTT 3.1.1 or at QoS 0 only that tells"
                " that it took one, so let the gateway read the topic too"
            )
            sent.refusal = Refusal(cause, None)
        return not sent.awaits_ack

    def send(self, messages: Iterable[Message]) -> Iterator[Refusal | None]:
        """The outcome of each, in order."""
        waiting = deque(messages)
        while waiting or self._sent:
            while waiting and len(self._sent) < self._window:
                self._publish(waiting.popleft())
            self._await(self._has_outcome)
            yield self._sent.popleft().refusal

    def close(self) -> None:
        """Without a goodbye, so that the broker publishes the will."""
        if (connected := self._client.socket()) is not None:
            with suppress(OSError):
                connected.close()
