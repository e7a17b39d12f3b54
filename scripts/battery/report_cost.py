# SPDX-License-Identifier: Apache-2.0
"""What one report takes, from running it in the cycle model."""

import random

from ntru.keys import records
from scripts.battery.lifetime import Habits
from scripts.emulators import firmware, sealed_node, session_node
from scripts.emulators.api import Api
from scripts.emulators.host import link
from scripts.emulators.machine import Machine
from scripts.emulators.power_model import Usage
from scripts.sets import table as sets

_TAPE = 1024  # random bytes, enough for any operation
#: Flash: what the queue writes besides a reading's data, and a report's share of the counters.
_SLOT_BYTES = 20
_COUNTER_BYTES = 16 / 256
_IDLING = Usage(idle=1)

SOURCES = {
    "cortex-m0": "model of a Cortex-M0 with no wait states",
    "cortex-m4": "approximate model of a Cortex-M4 with no wait states",
}


def longest_message(name: str) -> int:
    return next(it.message_size for it in sets.of_sves(sets.read()) if it.name == name)


def raw(cpu: str, name: str, profile: str) -> Habits:
    """One ntru_encrypt(), and its ciphertext on the link."""
    image = firmware.build(cpu, firmware.options(name, profile=profile))
    machine = Machine(image, cpu, strict=cpu == "cortex-m4")
    api, draw = Api(machine), random.Random(name).randbytes
    public = api.export(api.keygen(name, draw(_TAPE)), private=True)
    cycles = []
    for _ in range(3):  # The median leaves out a rare second salt.
        ciphertext = api.encrypt(public, draw(longest_message(name)), draw(_TAPE))
        cycles.append(machine.cost().cycles)
    return Habits(Usage(cycles=sorted(cycles)[1], sent=len(ciphertext)), _IDLING, Usage())


def sealed(cpu: str, name: str, profile: str, payload: int) -> Habits:
    """One ntru_link_send(), its frame on the link, and its share of reserving counters."""
    image = sealed_node.image(firmware.options(name, profile=profile), cpu=cpu)
    record = records.node(1, bytes(records.SECRET_SIZE), records.private_key(name))
    node = sealed_node.ModelledNode(record, image, cpu, strict=False)
    # Some sets often draw a second salt, and framing adds a few bytes by chance. Take the least.
    sends = [node.send(bytes(payload)) for _ in range(12)]
    reading = Usage(
        cycles=min(cost.cycles for _, cost in sends),
        sent=min(len(link.frame(message)) for message, _ in sends),
        written=_COUNTER_BYTES,
        erased=_COUNTER_BYTES,
    )
    return Habits(reading, _IDLING, Usage())


def in_session(name: str, profile: str, payload: int) -> Habits:
    """On the Cortex-M0: a queued record and its acknowledgement, and the handshake behind them."""
    figures = session_node.measure(name, profile, payload)
    hello, welcome, record, ack = (len(link.frame(message)) for message in figures.messages)
    renewal = Usage(figures.hello.cycles + figures.welcome.cycles, sent=hello, received=welcome)
    cycles, queued = figures.record.cycles + figures.ack.cycles, _SLOT_BYTES + payload
    reading = Usage(cycles, sent=record, received=ack, written=queued, erased=queued)
    return Habits(reading, _IDLING, renewal)
