# SPDX-License-Identifier: Apache-2.0
"""What a session costs a Cortex-M0 node: the real code on the model, with a gateway on the host."""

import random
from collections.abc import Iterator

from ntru.keys import records
from scripts.emulators import firmware, sealed_node
from scripts.emulators.session_node import NODE, Figures, measure

READING_SIZE = 32

#: In cycles. Those of a record and its acknowledgement hold for every set and profile.
TARGET_SET = "ees743ep1"
TARGETS = {
    "a handshake": 4_400_000,
    "a sealed send": 700_000,
    "a record": 12_000,
    "an acknowledgement": 11_000,
}

SETS = ("ees587ep1", "ees743ep1")


def run() -> Iterator[Figures]:
    return (measure(name, profile, READING_SIZE) for name in SETS for profile in firmware.PROFILES)


def sealed_cycles(name: str, profile: str) -> int:
    """One ntru_link_send() of a reading."""
    draw = random.Random(name).randbytes
    record = records.node(NODE, draw(records.SECRET_SIZE), records.private_key(name, draw))
    elf = sealed_node.image(firmware.options(name, profile=profile))
    node = sealed_node.ModelledNode(record, elf, random=draw)
    return node.send(draw(READING_SIZE))[1].cycles


def main() -> int:
    line = "{:10} {:8}{:>12}{:>12}{:>9}{:>9}{:>8}{:>8}{:>10}".format
    print(line("set", "profile", "hello", "welcome", "record", "ack", "stack", "state", "sealed"))
    failures = []
    for row in run():
        sealed = sealed_cycles(row.set, row.profile)
        cycles = (cost.cycles for cost in (row.hello, row.welcome, row.record, row.ack))
        figures = (*cycles, row.stack_bytes, row.state_bytes, sealed)
        print(line(row.set, row.profile, *(f"{value:,}" for value in figures)))
        held = {"a record": row.record.cycles, "an acknowledgement": row.ack.cycles}
        if (row.set, row.profile) == (TARGET_SET, "fast"):
            held |= {"a handshake": row.hello.cycles + row.welcome.cycles, "a sealed send": sealed}
        failures += [
            f"{row.set} {row.profile}: {what} takes {value:,} cycles, over {TARGETS[what]:,}"
            for what, value in held.items()
            if value > TARGETS[what]
        ]
    print(
        f"\nModelled Cortex-M0 cycles, with a reading of {READING_SIZE} bytes. Sizes are in bytes."
    )
    for text in failures:
        print(f"FAILED: {text}")
    return 1 if failures else 0
