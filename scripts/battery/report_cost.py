# SPDX-License-Identifier: Apache-2.0
"""What one report takes, from running it in the cycle model."""

import random

from ntru.keys import records
from scripts.battery import lifetime
from scripts.battery.lifetime import Report
from scripts.emulators import firmware, sealed_node, session_node
from scripts.emulators.api import Api
from scripts.emulators.host import link
from scripts.emulators.machine import Machine
from scripts.sets import table as sets

_TAPE = 1024  # random bytes, enough for any operation

SOURCES = {
    "cortex-m0": "model of a Cortex-M0 with no wait states",
    "cortex-m4": "approximate model of a Cortex-M4 with no wait states",
}


def longest_message(name: str) -> int:
    return next(it.message_size for it in sets.of_sves(sets.read()) if it.name == name)


def raw(cpu: str, name: str, profile: str) -> Report:
    """One ntru_encrypt(), and its ciphertext on the link."""
    image = firmware.build(cpu, firmware.options(name, profile=profile))
    machine = Machine(image, cpu, strict=cpu == "cortex-m4")
    api, draw = Api(machine), random.Random(name).randbytes
    public = api.export(api.keygen(name, draw(_TAPE)), private=True)
    cycles = []
    for _ in range(3):  # The median leaves out a rare second salt.
        ciphertext = api.encrypt(public, draw(longest_message(name)), draw(_TAPE))
        cycles.append(machine.cost().cycles)
    return Report(sorted(cycles)[1], SOURCES[cpu], len(ciphertext))


def sealed(cpu: str, name: str, profile: str, payload: int) -> Report:
    """One ntru_link_send(), its frame on the link, and its share of reserving counters."""
    image = sealed_node.image(firmware.options(name, profile=profile), cpu=cpu)
    record = records.node(1, bytes(records.SECRET_SIZE), records.private_key(name))
    node = sealed_node.ModelledNode(record, image, cpu, strict=False)
    # Some sets often draw a second salt, and framing adds a few bytes by chance. Take the least.
    sends = [node.send(bytes(payload)) for _ in range(12)]
    return Report(
        min(cost.cycles for _, cost in sends),
        SOURCES[cpu],
        min(len(link.frame(message)) for message, _ in sends),
        lifetime.RESERVATION_BYTES / lifetime.COUNTER_BLOCK,
    )


def in_session(name: str, profile: str, payload: int) -> Report:
    """On the Cortex-M0: a queued record and its acknowledgement, and the handshake behind them."""
    figures = session_node.measure(name, profile, payload)
    hello, welcome, record, ack = (len(link.frame(message)) for message in figures.messages)
    source = SOURCES["cortex-m0"]
    handshake = Report(figures.hello.cycles + figures.welcome.cycles, source, hello, 0, welcome)
    queued = lifetime.QUEUE_SLOT_BYTES + payload
    return Report(
        figures.record.cycles + figures.ack.cycles, source, record, queued, ack, handshake
    )
