# SPDX-License-Identifier: Apache-2.0
"""What `--check` demands: the project's targets, and no regression from the baseline."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bench.rows import CONSTANT_TIME, OPERATIONS, PEER, Key, Row

KB = 1024
TOLERANCE_PERCENT = 2
SMALL_SLOWDOWN_PERCENT = 35
SMALL_FLASH = 9 * KB

#: Cortex-M0, constant time, `fast`: cycles to generate a key, encrypt and decrypt.
CYCLES = {
    "ees443ep1": (1_500_000, 145_000, 210_000),
    "ees587ep1": (2_500_000, 210_000, 310_000),
    "ees743ep1": (3_500_000, 250_000, 385_000),
    "ees761ep1": (3_500_000, 235_000, 365_000),
}
#: The same in `small`: stack and workspace to encrypt or decrypt.
SMALL_RAM = {"ees443ep1": 3584, "ees587ep1": 4608, "ees743ep1": 5632, "ees761ep1": 5632}
M4_CYCLES = {"encrypt": 160_000, "decrypt": 240_000}  # of ees743ep1
AVR_CYCLES = {"encrypt": 6_000_000, "decrypt": 10_000_000}  # of sntrup653

#: sntrup761, `fast`. The Cortex-M4 encapsulates and decapsulates in half of pqm4's 20 KB of stack.
SNTRUP = {
    ("cortex-m0", "cycles"): {"keygen": 40_000_000, "encrypt": 1_000_000, "decrypt": 2_200_000},
    ("cortex-m4", "cycles"): {"keygen": 10_000_000, "encrypt": 500_000, "decrypt": 680_000},
    ("cortex-m4", "ram_bytes"): {"keygen": 12 * KB, "encrypt": 10 * KB, "decrypt": 10 * KB},
    ("cortex-m4", "all_flash_bytes"): {"keygen": 25 * KB},
}

#: The first must be at least as fast as the second, in the same run.
HOST = Key("host", "ees761ep1", CONSTANT_TIME, "fast", "decrypt")
HOST_PEER = Key("host", "libntru-ees761ep1", PEER, "fast", "decrypt")

#: The NTRUEncrypt sets that have targets, and all that have them.
SETS = tuple(CYCLES)
CHECKED = (*SETS, "sntrup653", "sntrup761")

_GUARDED = ("cycles", "ram_bytes", "flash_bytes")


class Target(NamedTuple):
    key: Key
    field: str
    limit: int


def targets(rows: Mapping[Key, Row]) -> Iterator[Target]:
    """The host's is among them only if `rows` has its peer."""
    for name, limits in CYCLES.items():
        for operation, limit in zip(OPERATIONS, limits, strict=True):
            fast = Key("cortex-m0", name, CONSTANT_TIME, "fast", operation)
            small = fast._replace(profile="small")
            yield Target(fast, "cycles", limit)
            yield Target(small, "cycles", limit * (100 + SMALL_SLOWDOWN_PERCENT) // 100)
            if operation != "keygen":
                yield Target(small, "ram_bytes", SMALL_RAM[name])
            if operation == "decrypt":
                yield Target(small, "encrypt_decrypt_flash_bytes", SMALL_FLASH)
    for operation, limit in M4_CYCLES.items():
        key = Key("cortex-m4", "ees743ep1", CONSTANT_TIME, "fast", operation)
        yield Target(key, "cycles", limit)
    for operation, limit in AVR_CYCLES.items():
        yield Target(Key("avr", "sntrup653", CONSTANT_TIME, "fast", operation), "cycles", limit)
    for (core, field), by_operation in SNTRUP.items():
        for operation, limit in by_operation.items():
            yield Target(Key(core, "sntrup761", CONSTANT_TIME, "fast", operation), field, limit)
    if HOST_PEER in rows:
        yield Target(HOST, "cycles", rows[HOST_PEER].cycles)


def misses(rows: Mapping[Key, Row], sets: tuple[str, ...] = CHECKED) -> Iterator[str]:
    for key, field, limit in targets(rows):
        if key.set not in sets:
            continue
        if key not in rows:
            yield f"{key}: has a target, but was not measured"
        elif (value := getattr(rows[key], field)) > limit:
            yield f"{key}: {field} is {value:,}, over the target of {limit:,}"


def changes(
    rows: Mapping[Key, Row], baseline: Mapping[Key, Row], sets: tuple[str, ...] = CHECKED
) -> Iterator[tuple[bool, str]]:
    """Each move past the tolerance, and whether it is for the worse. The host's times vary."""
    for key in {**baseline, **rows}:
        if key.set not in sets or key.core == "host":
            continue
        if key not in baseline or key not in rows:
            yield True, f"{key}: is only in {'this run' if key in rows else 'the baseline'}"
            continue
        for field in _GUARDED:
            new, old = getattr(rows[key], field), getattr(baseline[key], field)
            if 100 * abs(new - old) > TOLERANCE_PERCENT * old:
                change = f"{new / old - 1:+.1%} from the baseline's {old:,}"
                yield new > old, f"{key}: {field} is {new:,}, {change}"
