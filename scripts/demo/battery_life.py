# SPDX-License-Identifier: Apache-2.0
"""The end of the demo: what each operation costs a node that sleeps, and how long it lasts."""

import random

from ntru import keys
from ntru.native import cbuild, core
from scripts.battery import metering, runs
from scripts.battery.lifetime import DAY, Node
from scripts.emulators import firmware, power_model, session_node
from scripts.emulators.api import Api
from scripts.emulators.machine import Fault, Machine
from scripts.emulators.power_model import Usage
from scripts.emulators.sample_build import Failed
from scripts.env import say

SET = keys.DEFAULT_SET
BOARD = runs.DEFAULT
PER_DAY = DAY / runs.INTERVAL
#: A reading of two values, before it is sealed.
READING_BYTES = 8
_TAPE = 1024  # random bytes, enough for any operation

#: By the headings of PowerModel.price().
ROWS = {
    "computing": "all computing",
    "line": "the line",
    "console": "the console",
    "flash": "flash",
    "idle": "awaiting the answer",
    "waking": "waking",
    "sleep": "sleep",
}


def _operations() -> dict[str, int]:
    """Cycles, in the model of a Cortex-M0."""
    machine = Machine(firmware.build("cortex-m0", firmware.options(SET)))
    api, draw = Api(machine), random.Random(SET).randbytes
    private = api.keygen(SET, draw(_TAPE))
    cycles = {"key generation": machine.cost().cycles}
    ciphertext = api.encrypt(api.export(private, private=True), draw(32), draw(_TAPE))
    cycles["encryption"] = machine.cost().cycles
    api.decrypt(private, ciphertext)
    cycles["decryption"] = machine.cost().cycles
    return cycles | {"a record": session_node.measure(SET, "fast", READING_BYTES).record.cycles}


def _show(env: dict[str, str] | None) -> None:
    run, origin = metering.run_or_recall(BOARD, env)
    model = power_model.load(BOARD.chip)
    node = Node(model, run.habits)
    row = "  {:24}{:>11}{:>10}{:>9}".format

    print(f"\nWhat it costs a node that sleeps ({BOARD.name} over {BOARD.link}), estimated:\n")
    print(row("each time", "cycles", "ms", "uJ"))
    for name, cycles in _operations().items():
        seconds, joules = model.seconds(Usage(cycles)), model.run_joules(cycles)
        print(row(f"  {name}", f"{cycles:,}", f"{1e3 * seconds:,.1f}", f"{1e6 * joules:,.0f}"))
    print("  each minute, with one reading")
    minute = node.day(PER_DAY) * (1 / PER_DAY)
    for name, joules in model.price(minute).items():
        counted = f"{minute.cycles:,.0f}" if name == "computing" else ""
        seconds = model.seconds(minute, name)
        if joules >= 0.5e-6:
            print(row(f"  {ROWS[name]}", counted, f"{1e3 * seconds:,.1f}", f"{1e6 * joules:,.0f}"))
    print(f"\nOn a CR2032: {node.verdict(PER_DAY)}\n")
    print("The first four rows are from the model of a Cortex-M0.")
    print(f"{origin}\n./run battery names the source of each current.")


def main(env: dict[str, str] | None) -> int:
    """With no `env` for Zephyr, it shows the recorded run."""
    try:
        _show(env)
    except (Failed, Fault, cbuild.BuildError, core.NtruError) as error:
        say(f"./run demo: {error}")
        return 1
    return 0
