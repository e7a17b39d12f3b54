# SPDX-License-Identifier: Apache-2.0
"""Gets messages to a broker that may refuse some, and may do so by ending the connection."""

from collections.abc import Iterator, Sequence

from ntru.gateway.outputs.broker import Settings
from ntru.gateway.outputs.connection import Connection, Ended, Message, Refusal

#: With a connection go the acknowledgements that were under way, and those messages come twice.
#: So the first message to a topic goes alone, until the broker has taken so many topics in a row.
_TRUSTED_AFTER = 256


class Publisher:
    def __init__(self, settings: Settings, gateway: str) -> None:
        self._settings, self._gateway = settings, gateway
        self.connection = Connection.open(settings, gateway)
        #: Set when it has connected anew, and when no refusal explains why. The caller clears them.
        self.reconnected = self.may_have_restarted = True
        self._taken: set[str] = set()
        self._suspect: set[str] = set()
        self._in_a_row = 0

    def _reconnect(self) -> None:
        self.connection.close()
        self.connection = Connection.open(self._settings, self._gateway)
        self.reconnected = True

    def _goes_alone(self, topic: str) -> bool:
        untried = self._in_a_row < _TRUSTED_AFTER and topic not in self._taken
        return untried or topic in self._suspect

    def _note(self, topic: str, refusal: Refusal | None) -> None:
        if refusal is not None and refusal.size is not None:
            self._suspect.add(topic)
            self._in_a_row = 0
            return
        self._suspect.discard(topic)
        if topic not in self._taken:
            self._taken.add(topic)
            # Where no message comes back, each that goes alone would wait for that in vain.
            self._in_a_row += 1 if refusal is None else _TRUSTED_AFTER

    def _send_alone(self, message: Message) -> Refusal | None:
        for is_second in (False, True):
            refusal = None
            try:
                (refusal,) = self.connection.send([message])
                if refusal is not None or not self.connection.reports_refusals:
                    self.connection.settle()
                self.may_have_restarted |= is_second
                return refusal
            except Ended as error:
                self._reconnect()
                if refusal is not None and refusal.size is not None:
                    return refusal
                cause = f"{error}, as it does for its access list or a limit of size"
        return Refusal(cause, len(message.payload))

    def send(self, messages: Sequence[Message]) -> Iterator[Refusal | None]:
        """The outcomes of the first messages, in order. After a new connection there may be none.

        Raises OSError if the broker is out of reach.
        """
        if self._goes_alone(messages[0].topic):
            refusal = self._send_alone(messages[0])
            self._note(messages[0].topic, refusal)
            yield refusal
            return
        count = next((i for i, it in enumerate(messages) if self._goes_alone(it.topic)), None)
        together = messages[:count]
        try:
            for message, refusal in zip(together, self.connection.send(together), strict=True):
                self._note(message.topic, refusal)
                yield refusal
            if not self.connection.reports_refusals:
                self.connection.settle()
        except Ended:
            self._suspect.update(message.topic for message in together)
            self._reconnect()
            self.may_have_restarted = True
