# SPDX-License-Identifier: Apache-2.0
"""A node with sessions on the model of a Cortex-M0, and its gateway on the host."""

import dataclasses
import os
import random
from pathlib import Path
from typing import NamedTuple

from ntru.keys import records
from ntru.native import cbuild, core, recipe
from scripts.emulators import firmware
from scripts.emulators.host import session
from scripts.emulators.machine import Cost, Fault, Machine

#: The longest reading that session_node.c takes.
READING_MAX = 256

NODE = 1

_FUNCTIONS = ("node_start", "node_poll", "node_receive", "node_size")


def image(choices: cbuild.Options, optimise: str = "-Os") -> Path:
    files = [Path(__file__).with_name("session_node.c"), *cbuild.sources(recipe.LINK_FOLDERS)]
    options = dataclasses.replace(choices, extra=(*choices.extra, "LINK", "SESSION", "AEAD_DIRECT"))
    return firmware.link("cortex-m0", files, _FUNCTIONS, options, (optimise,))


class ModelledNode:
    """A node that can make one handshake. After each call, `machine` has its cost."""

    def __init__(self, elf: Path, record: bytes, key: bytes, seed: bytes | None = None) -> None:
        machine = self.machine = Machine(elf)
        stored = [
            machine.put(data, constant=True) for data in (record, key, seed or os.urandom(32))
        ]
        result = machine.call("node_start", stored[0], len(record), stored[1], len(key), stored[2])
        core.check(result, "start the model's node")
        self._buffer = machine.put(bytes(session.record_max()))
        self._reading = machine.put(bytes(session.record_max()))

    def _word(self, name: str) -> int:
        return int.from_bytes(self.machine.get(self.machine.symbols[name], 4), "little")

    def poll(self, reading: bytes | None = None) -> bytes:
        """Queue a reading, if there is one, and return what the node sends."""
        self.machine.write(self._reading, reading or b"")
        arguments = (0, 0) if reading is None else (self._reading, len(reading))
        core.check(self.machine.call("node_poll", *arguments), "poll the model's node")
        return self.machine.get(self._word("node_sent"), self._word("node_sent_len"))

    def receive(self, message: bytes) -> None:
        self.machine.write(self._buffer, message)
        result = self.machine.call("node_receive", self._buffer, len(message))
        core.check(result, "take a message on the model")


class Figures(NamedTuple):
    set: str
    profile: str
    hello: Cost
    welcome: Cost
    record: Cost
    ack: Cost
    state_bytes: int
    messages: tuple[bytes, ...]  # in the order of the costs

    @property
    def stack_bytes(self) -> int:
        return max(cost.stack_bytes for cost in (self.hello, self.welcome, self.record, self.ack))


def measure(name: str, profile: str, reading_size: int) -> Figures:
    draw = random.Random(name).randbytes
    gateway_key, node_key = (records.private_key(name, draw) for _ in range(2))
    secret, reading = draw(records.SECRET_SIZE), draw(reading_size)
    known = session.Enrolment(secret, session.public_key(node_key))
    gateway = session.Gateway([gateway_key], {NODE: known}, draw)
    elf = image(firmware.options(name, profile=profile))
    node = ModelledNode(elf, records.node(NODE, secret, gateway_key), node_key, draw(32))

    messages: list[bytes] = []

    def exchange(payload: bytes | None) -> tuple[Cost, Cost]:
        answers = gateway.receive(sent := node.poll(payload))
        sending = node.machine.cost()
        if len(answers) != 1:
            raise Fault(f"{name}: the gateway dropped a message: {gateway.dropped}")
        node.receive(answers[0])
        messages.extend((sent, answers[0]))
        return sending, node.machine.cost()

    costs = (*exchange(None), *exchange(reading))
    if gateway.delivered != [(NODE, reading)]:
        raise Fault(f"{name}: the gateway got another reading than the node sent")
    return Figures(name, profile, *costs, node.machine.call("node_size"), tuple(messages))
