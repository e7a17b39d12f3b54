# SPDX-License-Identifier: Apache-2.0
"""What one report takes, from running it in the benchmark's cycle model."""

from bench import measure, session
from ntru.keys import records
from scripts.battery import lifetime
from scripts.battery.lifetime import Report
from scripts.emulators import firmware, sealed_node
from scripts.emulators.host import link

SOURCES = {
    "cortex-m0": "model of a Cortex-M0 with no wait states",
    "cortex-m4": "approximate model of a Cortex-M4 with no wait states",
}


def raw(cpu: str, name: str, profile: str) -> Report:
    """One ntru_encrypt(), and its ciphertext on the link."""
    build = measure.Build(cpu, name, measure.CONSTANT_TIME, profile)
    row = next(
        row
        for row in measure.measure(build)
        if (row.variant, row.operation) == (build.variant, "encrypt")
    )
    return Report(row.cycles, SOURCES[cpu], row.ciphertext_bytes)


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
    figures = session.measure(name, profile, payload)
    hello, welcome, record, ack = (len(link.frame(message)) for message in figures.messages)
    source = SOURCES["cortex-m0"]
    handshake = Report(figures.hello.cycles + figures.welcome.cycles, source, hello, 0, welcome)
    queued = lifetime.QUEUE_SLOT_BYTES + payload
    return Report(
        figures.record.cycles + figures.ack.cycles, source, record, queued, ack, handshake
    )
