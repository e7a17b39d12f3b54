# SPDX-License-Identifier: Apache-2.0
"""What `--check` demands: the project's targets, and no regression from the baseline."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bench.measure import Build
from bench.rows import CONSTANT_TIME, OPERATIONS, PEER, PUBLIC, PUBLIC_KEM, Key, Row
from scripts.emulators.model import RV32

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
#: Of ees743ep1. `small` is held to the looser figures above.
M0_CYCLES = {"keygen": 1_900_000, "encrypt": 212_000, "decrypt": 325_000}
M4_CYCLES = {"keygen": 1_300_000, "encrypt": 160_000, "decrypt": 240_000}
AVR_CYCLES = {"encrypt": 6_000_000, "decrypt": 10_000_000}  # of sntrup653

#: Public addresses, `fast`, for ees743ep1. RV32's are instructions.
PUBLIC_CYCLES = {"cortex-m4": (2_600_000, 330_000, 560_000), RV32: (4_500_000, 530_000, 920_000)}
PUBLIC_RAM = 9 * KB  # on the Cortex-M4
#: Each other set may take these multiples of its first release's figures with secret addresses.
PUBLIC_FACTORS = (2, 3, 3)
RELEASED_M4_CYCLES = {
    "ees401ep1": (1_912_259, 259_007, 389_586),
    "ees401ep2": (1_015_811, 85_850, 122_044),
    "ees443ep1": (1_049_655, 85_637, 124_218),
    "ees449ep1": (2_379_146, 316_408, 483_656),
    "ees541ep1": (1_672_979, 158_031, 252_469),
    "ees587ep1": (1_508_775, 119_191, 177_261),
    "ees613ep1": (1_951_389, 184_400, 299_043),
    "ees659ep1": (1_821_497, 148_260, 220_413),
    "ees677ep1": (3_813_842, 396_830, 684_478),
    "ees761ep1": (2_286_810, 178_859, 268_590),
    "ees887ep1": (3_441_882, 281_700, 498_295),
    "ees1087ep1": (4_052_132, 281_937, 463_238),
    "ees1087ep2": (5_501_634, 452_743, 813_798),
    "ees1171ep1": (5_546_771, 443_812, 797_991),
    "ees1499ep1": (6_653_520, 429_245, 731_729),
}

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

#: The NTRUEncrypt sets of which every build is checked, and all such sets.
SETS = tuple(CYCLES)
CHECKED = (*SETS, "sntrup653", "sntrup761")
#: With those of which only the build with public addresses is.
NAMES = tuple(dict.fromkeys((*CHECKED, *RELEASED_M4_CYCLES)))

_GUARDED = ("cycles", "ram_bytes", "flash_bytes")


class Target(NamedTuple):
    key: Key
    field: str
    limit: int


def is_checked(build: Build | Key) -> bool:
    return build.variant != PUBLIC_KEM and (build.set in CHECKED or build.variant == PUBLIC)


def _public() -> Iterator[Target]:
    for core, limits in PUBLIC_CYCLES.items():
        for operation, limit in zip(OPERATIONS, limits, strict=True):
            key = Key(core, "ees743ep1", PUBLIC, "fast", operation)
            yield Target(key, "cycles", limit)
            if core != RV32:
                yield Target(key, "ram_bytes", PUBLIC_RAM)
    for name, released in RELEASED_M4_CYCLES.items():
        for operation, factor, cycles in zip(OPERATIONS, PUBLIC_FACTORS, released, strict=True):
            yield Target(
                Key("cortex-m4", name, PUBLIC, "fast", operation), "cycles", factor * cycles
            )


def targets(rows: Mapping[Key, Row]) -> Iterator[Target]:
    """The host's is among them only if `rows` has its peer."""
    for name, limits in CYCLES.items():
        for operation, limit in zip(OPERATIONS, limits, strict=True):
            fast = Key("cortex-m0", name, CONSTANT_TIME, "fast", operation)
            small = fast._replace(profile="small")
            yield Target(fast, "cycles", M0_CYCLES[operation] if name == "ees743ep1" else limit)
            yield Target(small, "cycles", limit * (100 + SMALL_SLOWDOWN_PERCENT) // 100)
            if operation != "keygen":
                yield Target(small, "ram_bytes", SMALL_RAM[name])
            if operation == "decrypt":
                yield Target(small, "encrypt_decrypt_flash_bytes", SMALL_FLASH)
    for operation, limit in M4_CYCLES.items():
        key = Key("cortex-m4", "ees743ep1", CONSTANT_TIME, "fast", operation)
        yield Target(key, "cycles", limit)
    yield from _public()
    for operation, limit in AVR_CYCLES.items():
        yield Target(Key("avr", "sntrup653", CONSTANT_TIME, "fast", operation), "cycles", limit)
    for (core, field), by_operation in SNTRUP.items():
        for operation, limit in by_operation.items():
            yield Target(Key(core, "sntrup761", CONSTANT_TIME, "fast", operation), field, limit)
    if HOST_PEER in rows:
        yield Target(HOST, "cycles", rows[HOST_PEER].cycles)


def misses(rows: Mapping[Key, Row], sets: tuple[str, ...] = NAMES) -> Iterator[str]:
    for key, field, limit in targets(rows):
        if key.set not in sets:
            continue
        if key not in rows:
            yield f"{key}: has a target, but was not measured"
        elif (value := getattr(rows[key], field)) > limit:
            yield f"{key}: {field} is {value:,}, over the target of {limit:,}"


def changes(
    rows: Mapping[Key, Row], baseline: Mapping[Key, Row], sets: tuple[str, ...] = NAMES
) -> Iterator[tuple[bool, str]]:
    """Each move past the tolerance, and whether it is for the worse. The host's times vary."""
    for key in {**baseline, **rows}:
        if key.set not in sets or key.core == "host" or not is_checked(key):
            continue
        if key not in baseline or key not in rows:
            yield True, f"{key}: is only in {'this run' if key in rows else 'the baseline'}"
            continue
        for field in _GUARDED:
            new, old = getattr(rows[key], field), getattr(baseline[key], field)
            if 100 * abs(new - old) > TOLERANCE_PERCENT * old:
                change = f"{new / old - 1:+.1%} from the baseline's {old:,}"
                yield new > old, f"{key}: {field} is {new:,}, {change}"
