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


class Door:
    def __init__(self, keys, truths):
        self.keys, self._truths = keys, truths
        self.flash, self._image = Flash(), Flash()
        self.acknowledged = []
        #: Readings that were sent with no age, and those queued behind one with the same numbers.
        self.ageless, self.twins = set(), set()
        self.reset()

    def reset(self):
        self.flash.boot += 1
        self.link = Link(self)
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
