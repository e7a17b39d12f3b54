# SPDX-License-Identifier: Apache-2.0
"""Commands from an MQTT broker, and their results back to it.

It has a connection of its own, whose session the broker keeps while the gateway is away. A command
is acknowledged once it is in the store, and a result is published until the broker has taken it.
"""

import json
import re
import threading
from collections import deque
from contextlib import suppress
from typing import Any

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

from ntru import console
from ntru.gateway.control import commands
from ntru.gateway.control.responder import Responder
from ntru.gateway.outputs.broker import Settings
from ntru.gateway.schema import StoreError
from ntru.gateway.store import Store

_KEEPALIVE_SECONDS = 30
_SESSION_SECONDS = 7 * 86400
_POLL_SECONDS = 0.1
_RETRY_SECONDS = 2.0
_STOP_SECONDS = 2.0
#: Results that may await their acknowledgement.
_WINDOW = 20
_BATCH = 100
_MESSAGE_MAX = 4096

_RESULTS = """SELECT id, node, name, state, error FROM commands INDEXED BY unpublished
    WHERE source = 'mqtt' AND published = 0 AND finished IS NOT NULL ORDER BY id LIMIT ?"""


def _fields(payload: bytes) -> dict[str, Any]:
    if len(payload) > _MESSAGE_MAX:
        raise ValueError(f"the message has more than {_MESSAGE_MAX} bytes")
    try:
        fields = json.loads(payload)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the message is not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise ValueError("the message is not a JSON object")
    return fields


def _lifetime(message: paho.MQTTMessage, stated: Any) -> float | None:
    """The broker counts MQTT 5's own expiry down for as long as it holds a message."""
    if stated is not None and (
        type(stated) not in (int, float) or not 0 < stated <= commands.SECONDS_MAX
    ):
        raise ValueError('"expires" takes a number of seconds, above 0 and up to ten years')
    left = getattr(message.properties, "MessageExpiryInterval", None)
    return min((each for each in (stated, left) if each is not None), default=None)


class Mailbox:
    def __init__(self, settings: Settings, prefix: str, store: Store, responder: Responder) -> None:
        """`prefix` has one level that is `{node}`."""
        self._settings, self._store, self._responder = settings, store, responder
        with store.transaction():
            self._gateway = store.gateway_id()
        self._prefix = prefix.replace("{gateway}", self._gateway)
        before, _, after = map(re.escape, f"{self._prefix}/command".partition("{node}"))
        self._topic = re.compile(f"{before}(0|[1-9][0-9]{{0,9}}){after}")
        #: What ended it for good.
        self.failure: Exception | None = None
        self._trouble = ""
        self._qos = 1
        self._inbox: deque[paho.MQTTMessage] = deque()
        #: By the number of its message, the id and the state of each result under way.
        self._unacknowledged: dict[int, tuple[int, str]] = {}
        self._acknowledged: list[int] = []
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="MQTT commands", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(_STOP_SECONDS)

    def _complain(self, trouble: str) -> None:
        if trouble != self._trouble:
            console.warn(f"commands from MQTT broker {self._settings.address}: {trouble}")
        self._trouble = trouble

    def _connect(self) -> paho.Client:
        settings = self._settings
        client = paho.Client(
            CallbackAPIVersion.VERSION2,
            f"ntru{self._gateway}cmd",
            clean_session=None if settings.version_5 else False,
            protocol=paho.MQTTv5 if settings.version_5 else paho.MQTTv311,
            reconnect_on_failure=False,
            manual_ack=True,
        )
        client.on_connect, client.on_subscribe = self._connected, self._subscribed
        client.on_publish = self._published
        client.on_message = lambda _client, _user, message: self._inbox.append(message)
        if settings.user is not None:
            client.username_pw_set(settings.user, settings.password)
        if settings.tls is not None:
            client.tls_set_context(settings.tls)
        session: dict[str, Any] = {}
        if settings.version_5:
            lasting = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
            lasting.SessionExpiryInterval = _SESSION_SECONDS
            session = {"clean_start": False, "properties": lasting}
        client.connect(*settings.address, keepalive=_KEEPALIVE_SECONDS, **session)
        return client

    def _connected(
        self, client: paho.Client, _user: Any, _flags: Any, reason: Any, told: Any
    ) -> None:
        if reason.is_failure:
            raise OSError(f"it refused the connection: {reason}")
        self._qos = min(1, getattr(told, "MaximumQoS", 1))
        client.subscribe(f"{self._prefix.replace('{node}', '+')}/command", self._qos)

    def _subscribed(self, _client: Any, _user: Any, _number: int, reasons: Any, _told: Any) -> None:
        if reasons[0].is_failure:
            raise OSError(f"it refused the subscription to {self._prefix}/command: {reasons[0]}")
        self._trouble = ""
        console.note(f"taking commands on {self._prefix}/command")

    def _published(self, _client: Any, _user: Any, number: int, reason: Any, _told: Any) -> None:
        if reason.is_failure:
            self._complain(f"it refuses {self._prefix}/result: {reason}")
        self._acknowledged.append(number)

    def _publish(self, client: paho.Client, node: int, result: dict[str, Any]) -> int:
        topic = f"{self._prefix.replace('{node}', str(node))}/result"
        return client.publish(topic, json.dumps(result), self._qos).mid

    def _queue(self, node: int, name: Any, says: dict[str, Any], message: paho.MQTTMessage) -> None:
        if not isinstance(name, str):
            raise ValueError('a command needs an "id", which is text that no other has had')
        seconds = _lifetime(message, says.pop("expires", None))
        # The broker sets the flag only on what it held before this subscription.
        if message.retain:
            query = "SELECT * FROM commands WHERE node = ? AND name = ?"
            if name.isprintable() and self._store.execute(query, (node, name)).fetchone():
                return
            raise ValueError("it is an old retained message, which may have run before")
        if not self._responder.queue(node, name, says, seconds):
            query = "UPDATE commands SET published = 0, source = 'mqtt' WHERE node = ? AND name = ?"
            self._store.execute(query, (node, name))

    def _take(self, client: paho.Client) -> None:
        messages = [self._inbox.popleft() for _ in range(len(self._inbox))]
        refusals = []
        with self._store.transaction():
            for message in messages:
                # An empty message only clears a retained one.
                if not message.payload or not (named := self._topic.fullmatch(message.topic)):
                    continue
                node, name = int(named[1]), None
                try:
                    says = _fields(bytes(message.payload))
                    self._queue(node, name := says.pop("id", None), says, message)
                except ValueError as error:
                    name = name if type(name) in (str, int) else None
                    refusals.append((node, {"id": name, "status": "failed", "error": str(error)}))
        for node, refusal in refusals:
            self._publish(client, node, refusal)
        for message in messages:
            client.ack(message.mid, message.qos)

    def _tell(self, client: paho.Client) -> None:
        numbers, self._acknowledged = self._acknowledged, []
        taken = [self._unacknowledged.pop(each) for each in numbers if each in self._unacknowledged]
        with self._store.transaction():
            for each in taken:
                query = "UPDATE commands SET published = 1 WHERE id = ? AND state = ?"
                self._store.execute(query, each)
            results = self._store.execute(_RESULTS, (_WINDOW,)).fetchall()
        for number, node, name, state, error in results:
            if (number, state) not in self._unacknowledged.values():
                result = {"id": name, "status": state} | ({"error": error} if error else {})
                self._unacknowledged[self._publish(client, node, result)] = (number, state)

    def _exchange(self, client: paho.Client) -> None:
        """Waits for one packet, and takes those that have come with it."""
        for turn in range(_BATCH):
            before = len(self._inbox) + len(self._acknowledged)
            try:
                result = client.loop(0 if turn else _POLL_SECONDS)
            except (KeyError, ValueError):  # A reason code that the library does not expect.
                result = MQTTErrorCode.MQTT_ERR_PROTOCOL
            if result != MQTTErrorCode.MQTT_ERR_SUCCESS or client.socket() is None:
                raise OSError("it ended the connection")
            if len(self._inbox) + len(self._acknowledged) == before:
                return

    def _serve(self) -> None:
        self._inbox.clear()
        self._unacknowledged.clear()
        self._acknowledged.clear()
        client = self._connect()
        try:
            while not self._stopping.is_set():
                self._exchange(client)
                if self._inbox:
                    self._take(client)
                if client.is_connected():
                    self._tell(client)
            client.disconnect()
        finally:
            if (connected := client.socket()) is not None:
                with suppress(OSError):
                    connected.close()

    def _run(self) -> None:
        while not self._stopping.is_set() and self.failure is None:
            try:
                self._serve()
            except StoreError as error:
                self.failure = error
            except OSError as error:
                self._complain(f"{error}; trying again")
                self._stopping.wait(_RETRY_SECONDS)
            except Exception as error:
                self.failure = error
