# SPDX-License-Identifier: Apache-2.0
"""A door sensor that numbers and queues its readings as release 0d64fdb's sample does.

It is the worst case: it measures the same for ever, and does nothing to set one life apart from
the next. The link is the real C. Each reading's true identity rides in `cycles`, which a gateway
stores and never compares.
"""

import copy
import errno
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ntru.native import core
from scripts.emulators.host import senml, session
from tests.link.protocol.reference_batch import Reading, Writer

HELLO = 2
COUNTER_BLOCK = 16


class Queued(NamedTuple):
    truth: int
    boot: int
    seq: int
    uptime: int


@dataclass
class Flash:
    boot: int = 0
    reserved: int = 0
    ticket: bytes | None = None
    queue: list = field(default_factory=list)


class Link(session.Node):
    def __init__(self, door):
        super().__init__(*door.keys, door.flash.reserved)
        self.door, self.seq = door, 0
        # Due at the next step whatever its jitter, so that a seed decides all that happens.
        self._node.retry_ms = self._node.retry_max_ms = 500

    def _next(self, out, size, number):
        if not self.door.flash.queue:
            return -errno.ENODATA
        truth, boot, seq, uptime = self.door.flash.queue[0]
        age = self.now - uptime if boot == self.door.flash.boot and uptime <= self.now else None
        if age is None:
            self.door.ageless.add(truth)
        values = [
            senml.Value("open", None, Decimal(0)),
            senml.Value("cycles", None, Decimal(truth)),
        ]
        payload = senml.encode(values, boot, seq, age)
        core.ffi.memmove(out, payload, len(payload))
        number[0] = self._acknowledged
        return len(payload)

    def _pop(self, _number):
        self._acknowledged += 1
        self.door.acknowledged.append(self.door.flash.queue.pop(0))
        return 0


class BatchLink(Link):
    """As the node service: it resumes, and sends its queue in batches."""

    def __init__(self, door):
        super().__init__(door)
        self.extend(door.flash.ticket)
        self._writer, self._offered, self._id = None, 0, 0

    def _store_ticket(self, ticket):
        super()._store_ticket(ticket)
        self.door.flash.ticket = self.ticket
        return 0

    def _event(self, event):
        super()._event(event)
        if self.events[-1] in ("opened", "resumed", "renewed"):
            self._writer = Writer(self.memo if self.events[-1] == "resumed" else b"")
            self._offered = 0

    def _next_batch(self, out, _size, number):
        flash = self.door.flash
        self._offered = self._offered or min(len(flash.queue), 5)
        readings = []
        for truth, boot, seq, uptime in flash.queue[: self._offered]:
            age = self.now - uptime if boot == flash.boot and uptime <= self.now else None
            if age is None:
                self.door.ageless.add(truth)
            readings.append(Reading(boot, seq, age, [("open", "", 0, 0), ("cycles", "", truth, 0)]))
        if not readings:
            return -errno.ENODATA
        payload = self._writer.write(readings)
        core.ffi.memmove(out, payload, len(payload))
        number[0] = self._acknowledged
        return len(payload)

    def _pop(self, number):
        if self._offered:
            self._writer.acknowledged()
        for _ in range(self._offered or 1):
            super()._pop(number)
        self._offered = 0
        return 0


class Door:
    def __init__(self, keys, truths, link=Link):
        self.keys, self._truths, self._kind = keys, truths, link
        self.flash, self._image = Flash(), Flash()
        self.acknowledged = []
        #: Readings that were sent with no age, and those queued behind one with the same numbers.
        self.ageless, self.twins = set(), set()
        self.reset()

    def reset(self):
        self.flash.boot += 1
        if self._kind is BatchLink:
            self.flash.boot = max([self.flash.boot, *(it.boot + 1 for it in self.flash.queue)])
        self.link = self._kind(self)
        self._left_over = self.flash.queue[-1:]

    def erase_settings(self):
        self.flash = Flash(queue=self.flash.queue)
        self.reset()

    def reflash(self):
        self.flash = Flash()
        self.reset()

    def save(self):
        self._image = copy.deepcopy(self.flash)

    def restore(self):
        self.flash = copy.deepcopy(self._image)
        self.reset()

    def measure(self):
        new = Queued(next(self._truths), self.flash.boot, self.link.seq, self.link.now)
        if self._left_over and self._left_over.pop()[1:3] == new[1:3]:
            self.twins.add(new.truth)
        self.flash.queue.append(new)
        self.link.seq += 1

    def poll(self, elapsed_ms):
        self.link.now += elapsed_ms
        sent = self.link.poll()
        for message in sent:
            counter = int.from_bytes(message[12:16], "big")
            if message[1] == HELLO and counter > self.flash.reserved:
                self.flash.reserved = counter + COUNTER_BLOCK - 1
        return sent

    def receive(self, message):
        try:
            return self.link.receive(message)
        except core.NtruError:
            return []
