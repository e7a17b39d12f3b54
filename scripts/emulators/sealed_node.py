# SPDX-License-Identifier: Apache-2.0
"""A node that sends on the host, and repeats each send on the Cortex-M0 cycle model."""

import dataclasses
import os
from collections.abc import Callable
from pathlib import Path

from ntru.native import cbuild, core, recipe
from scripts.emulators import firmware
from scripts.emulators.host import link
from scripts.emulators.machine import Cost, Fault, Machine


def image(choices: cbuild.Options, optimise: str = "-Os", cpu: str = "cortex-m0") -> Path:
    """sealed_node.c, with the sending half of the link."""
    extra = (*choices.extra, "LINK", "AEAD_DIRECT")
    options = dataclasses.replace(choices, operations=("encrypt",), extra=extra)
    files = [Path(__file__).with_name("sealed_node.c"), *cbuild.sources(recipe.LINK_FOLDERS)]
    return firmware.link(cpu, files, ("node_start", "node_send"), options, (optimise,))


class ModelledNode:
    def __init__(
        self,
        record: bytes,
        elf: Path,
        cpu: str = "cortex-m0",
        strict: bool = True,
        random: Callable[[int], bytes] = os.urandom,
    ) -> None:
        self._record = record
        self._random = random
        self._drawn = b""
        self._host = link.Node(record, random=self._draw)
        self.machine = Machine(elf, cpu, strict=strict)

    def _draw(self, count: int) -> bytes:
        self._drawn = self._random(count)
        return self._drawn

    def send(self, payload: bytes) -> tuple[bytes, Cost]:
        """The message, and the cost of ntru_link_send()."""
        message, machine = self._host.send(payload), self.machine
        machine.release()
        record = machine.put(self._record, constant=True)
        core.check(machine.call("node_start", record, len(self._record)), "start the model's node")

        *inputs, out = map(machine.put, (self._drawn, payload, bytes(len(message))))
        length = machine.call("node_send", *inputs, len(payload), out, len(message))
        if machine.get(out, core.check(length, "send on the model")) != message:
            raise Fault("the Cortex-M0 and the host made different messages")
        return message, machine.cost()
