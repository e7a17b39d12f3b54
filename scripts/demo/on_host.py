# SPDX-License-Identifier: Apache-2.0
"""The demo without Zephyr: a session between the Cortex-M0 cycle model and this computer."""

import json
import secrets
from collections.abc import Sequence
from decimal import Decimal

from ntru import keys
from ntru.keys import records
from ntru.native import cbuild, core
from scripts.demo.readings_file import Reading
from scripts.emulators import firmware, power_model
from scripts.emulators import session_node as model
from scripts.emulators.host import link, senml, session
from scripts.emulators.machine import Fault
from scripts.env import say

BOARD = "ntru_stm32f072b_disco"
SET = keys.DEFAULT_SET
NODE = 1


class Failed(Exception):
    """The gateway did not do what it should."""


class _ModelledNode:
    def __init__(self, record: bytes, key: bytes) -> None:
        self._node = model.ModelledNode(model.image(firmware.options(SET)), record, key)

    def send(self, reading: bytes | None) -> tuple[bytes, int]:
        return self._node.poll(reading), self._node.machine.cost().cycles

    def receive(self, message: bytes) -> int:
        self._node.receive(message)
        return self._node.machine.cost().cycles


class _Link:
    """A node and its gateway with fresh keys, which never leave memory, and a serial line."""

    def __init__(self) -> None:
        gateway_key, node_key = records.private_key(SET), records.private_key(SET)
        secret = secrets.token_bytes(records.SECRET_SIZE)
        record = records.node(NODE, secret, gateway_key)
        enrolled = {NODE: session.Enrolment(secret, session.public_key(node_key))}
        self.gateway = session.Gateway([gateway_key], enrolled)
        self._node = _ModelledNode(record, node_key)

    def exchange(self, reading: bytes | None) -> tuple[int, int, int]:
        """A message and its answer. Returns the node's cycles, and the bytes out and in."""
        message, cycles = self._node.send(reading)
        out = link.frame(message)
        answers = [answer for each in link.unframe(out) for answer in self.gateway.receive(each)]
        if len(answers) != 1 or self.gateway.dropped:
            raise Failed(f"the gateway dropped a message: {self.gateway.dropped}")
        back = link.frame(answers[0])
        return cycles + sum(map(self._node.receive, link.unframe(back))), len(out), len(back)


def _encode(reading: Reading, sequence: int, costs: Sequence[senml.Value]) -> bytes:
    values = (
        senml.Value("temperature", "Cel", reading.temperature),
        senml.Value("humidity", "%RH", reading.humidity),
    )
    return senml.encode([*values, *costs], sequence=sequence)


def _run(readings: Sequence[Reading]) -> None:
    say("Building the link for this computer and for the Cortex-M0 cycle model")
    power = power_model.load(BOARD)
    pair = _Link()
    costs: list[senml.Value] = []
    line = ""

    def priced(cycles: int, out: int, back: int) -> str:
        computing = f"{cycles:9,} cycles  {1e6 * power.run_joules(cycles):6,.0f} uJ"
        sending = f"{out:,} bytes out, {1e6 * power.send_joules(out):,.0f} uJ; {back:,} in"
        return f"{computing:>27}  {sending}"

    print(f"\nDecrypted by the gateway ({SET.upper()}, session mode, on the host):\n")
    print(f"  seq  temperature    humidity  {'on the node':>16}  {'estimate':>9}  on the line")
    print(f"  {'the handshake':28}  {priced(*pair.exchange(None))}")
    for sequence, reading in enumerate(readings):
        cycles, out, back = pair.exchange(_encode(reading, sequence, costs))
        line = senml.to_json(*pair.gateway.delivered.pop())
        # No record can hold its own cost, so the next one tells the gateway.
        joules = Decimal(round(1e9 * power.run_joules(cycles))).scaleb(-9)
        costs = [
            senml.Value("cycles", None, Decimal(cycles)),
            senml.Value("energy_estimate", "J", joules),
            senml.Value("cost_source", None, "model"),
        ]
        got = {record["n"]: record.get("v") for record in json.loads(line, parse_float=Decimal)}
        print(
            f"  {got['seq']:3}  {got['temperature']:7.2f} Cel  {got['humidity']:6.2f} %RH"
            f"  {priced(cycles, out, back)}"
        )
    print(f"\nThe gateway's last line of SenML:\n  {line}\n")
    print("Cycles are from the model of a Cortex-M0 with no wait states, which ran the node.")
    print("A row has a message and its answer, but not the flash, SenML, framing or UART.")
    print(f"Energy is an estimate: {power.describe()}.")


def main(readings: Sequence[Reading]) -> int:
    try:
        _run(readings)
    except (Failed, Fault, cbuild.BuildError, core.NtruError, power_model.BadPowerModel) as error:
        say(f"./run demo: {error}")
        return 1
    return 0
