# SPDX-License-Identifier: Apache-2.0
"""The `avr` rows: whole operations through the public API, in an image that links one set."""

import random

from bench import rows
from bench.avr import firmware
from bench.avr.machine import Cost, Machine
from bench.measure import KEM_NEEDS, MESSAGES, NEEDS, longest_message
from bench.rows import CONSTANT_TIME, Key, Row, WrongResult
from ntru.native import cbuild
from scripts.emulators.firmware import flash_bytes
from scripts.env import debian

CORE = "avr"
SETS = ("ees443ep1", "ees743ep1", "sntrup653", "sntrup761")

#: Enough for Streamlined NTRU Prime to draw g several times.
TAPE = 1 << 15


def require() -> bool:
    """Raises Unavailable without the compiler and the simulator."""
    debian.require(*debian.AVR)
    return True


def measure(name: str) -> list[Row]:
    """RAM is the workspace, the stack and the constants, which an AVR keeps there too."""
    options = firmware.options(name)
    machine = Machine(firmware.build(options))
    api = firmware.Api(machine)
    generator = random.Random(name)
    is_kem = name in cbuild.SNTRUP_SETS
    costs: dict[str, list[Cost]] = {operation: [] for operation in rows.OPERATIONS}

    private = api.keygen(name, generator.randbytes(TAPE))
    costs["keygen"].append(machine.cost())
    public = api.export(private, private=True)
    for _ in range(MESSAGES):
        if is_kem:
            ciphertext, sent = api.encapsulate(public, generator.randbytes(TAPE))
        else:
            sent = generator.randbytes(longest_message(name))
            ciphertext = api.encrypt(public, sent, generator.randbytes(TAPE))
        costs["encrypt"].append(machine.cost())
        if (api.decapsulate if is_kem else api.decrypt)(private, ciphertext) != sent:
            raise WrongResult(f"{CORE} {name}: decryption gave other bytes")
        costs["decrypt"].append(machine.cost())

    def flash(*functions: str) -> int:
        functions = (f"ntru_set_{name.upper()}", *functions)
        return flash_bytes(firmware.build(options, functions=functions))

    needs = {**NEEDS, **KEM_NEEDS} if is_kem else NEEDS
    both = flash(*needs["encrypt"], *needs["decrypt"])
    result = []
    for operation, runs in costs.items():
        median = sorted(runs, key=lambda cost: cost.cycles)[len(runs) // 2]
        result.append(
            Row(
                **Key(CORE, name, CONSTANT_TIME, "fast", operation)._asdict(),
                cycles=median.cycles,
                ram_bytes=machine.static_bytes + median.stack_bytes,
                flash_bytes=flash(*needs[operation]),
                source="simulator",
                platform=rows.compiler("avr-gcc"),
                stack_bytes=median.stack_bytes,
                public_key_bytes=len(public),
                ciphertext_bytes=len(ciphertext),
                encrypt_decrypt_flash_bytes=both,
            )
        )
    return result
