# SPDX-License-Identifier: Apache-2.0
"""This module's operations, through the public API, in an image that links one set."""

import dataclasses
import itertools
import random
from collections.abc import Iterator
from typing import NamedTuple

from bench import patterns, rows
from bench.rows import CONSTANT_TIME as CONSTANT_TIME
from bench.rows import KEM, PUBLIC, PUBLIC_KEM, Key, Row, WrongResult
from ntru.native import cbuild
from scripts.emulators import firmware, model
from scripts.emulators.api import Api
from scripts.emulators.machine import Cost, Machine
from scripts.sets import table as sets

PROFILES = firmware.PROFILES
SETS = tuple(sorted(cbuild.SETS, key=lambda name: (patterns.SHAPES[name][0], name)))

#: The multipliers are compared on one set. These are their variant labels.
PATTERN_SET = "ees761ep1"
PATTERN_KINDS = {
    "standard": "standard",
    "pattern-unmixed": "unmixed",
    "pattern-mixed": "mixed",
    "pattern": "overlapping",
}

#: Where each stage starts. Hashing belongs to the stage that asked for it.
STAGES = {
    "convolution": ("ntru_ring_product", "ntru_ring_multiply", "ntru_sves_patterns_product"),
    "inversion": ("ntru_ring_invert", "ntru_ring_divide"),
    "indices": ("ntru_sves_blind", "ntru_sves_draw_sparse", "ntru_sves_draw_g", "reseed"),
    "mask": ("ntru_sves_mask",),
    "packing": (
        *("ntru_ring_pack", "ntru_ring_unpack", "ntru_sves_encode", "ntru_sves_decode"),
        *("ntru_sves_secret_read", "ntru_sves_secret_write"),
    ),
}

#: What an application that does only this operation calls.
NEEDS = {
    "keygen": ("ntru_keygen",),
    "encrypt": ("ntru_public_key_import", "ntru_encrypt"),
    "decrypt": ("ntru_private_key_import", "ntru_decrypt"),
}
KEM_NEEDS: dict[str, tuple[str, ...]] = {
    "encrypt": ("ntru_public_key_import", "ntru_kem_encapsulate"),
    "decrypt": ("ntru_private_key_import", "ntru_kem_decapsulate"),
}

#: A row is the median of this many messages, so that a rare second attempt does not count.
MESSAGES = 3
TAPE = 1024


class Build(NamedTuple):
    core: str
    set: str
    variant: str
    profile: str


#: Every set has this build, and the default set has these others too.
PUBLIC_ADDRESSES = Build("cortex-m4", "ees743ep1", PUBLIC, "fast")
OTHER_PUBLIC = (
    PUBLIC_ADDRESSES._replace(profile="small"),
    PUBLIC_ADDRESSES._replace(core="cortex-m0"),
    PUBLIC_ADDRESSES._replace(core=model.RV32),
)
#: What the comparison with other KEMs needs of those.
PUBLIC_KEMS = tuple(
    PUBLIC_ADDRESSES._replace(core=core, variant=PUBLIC_KEM) for core in ("cortex-m4", model.RV32)
)


def variants(name: str) -> tuple[str, ...]:
    """Those that Kconfig allows with this set."""
    others = ("product-form",) if name in patterns.PRODUCT_FORM_SETS else ("standard", "pattern")
    return (CONSTANT_TIME, *others)


def builds(name: str) -> list[Build]:
    every = itertools.product(model.CORES, variants(name), PROFILES)
    found = [Build(core, name, variant, profile) for core, variant, profile in every]
    if name == PATTERN_SET:
        found += [Build("cortex-m0", name, variant, "fast") for variant in PATTERN_KINDS]
    found.append(PUBLIC_ADDRESSES._replace(set=name))
    found += [build for build in (*OTHER_PUBLIC, *PUBLIC_KEMS) if build.set == name]
    return list(dict.fromkeys(found))


def longest_message(name: str) -> int:
    return next(it.message_size for it in sets.of_sves(sets.read()) if it.name == name)


def _options(build: Build) -> cbuild.Options:
    if build.variant in (PUBLIC, PUBLIC_KEM):
        extra = () if build.core == model.RV32 else ("ASM",)
        return cbuild.Options((build.set,), profile=build.profile, extra=extra)
    if build.variant not in PATTERN_KINDS:
        return firmware.options(build.set, profile=build.profile, variant=build.variant)
    options = patterns.options(PATTERN_KINDS[build.variant], build.set)
    return dataclasses.replace(options, profile=build.profile)


def measure(build: Build) -> list[Row]:
    options = _options(build)
    # Only the constant-time code for the Cortex-M4 makes misaligned accesses to its own memory.
    strict = build.core == "cortex-m4" and build.variant.startswith(CONSTANT_TIME)
    machine = Machine(firmware.build(build.core, options), build.core, strict=strict, stages=STAGES)
    api = Api(machine)
    # Every variant, profile and core gets the same key, messages and salts.
    generator = random.Random(build.set)
    workspace = machine.call("harness_workspace_size")

    private = api.keygen(build.set, generator.randbytes(TAPE))
    costs = {"keygen": machine.cost()}
    public = api.export(private, private=True)
    ciphertext_size = 0

    def raw() -> Iterator[Cost]:
        nonlocal ciphertext_size
        message = generator.randbytes(longest_message(build.set))
        ciphertext = api.encrypt(public, message, generator.randbytes(TAPE))
        ciphertext_size = len(ciphertext)
        yield machine.cost()
        if api.decrypt(private, ciphertext) != message:
            raise WrongResult(f"{' '.join(build)}: decryption gave another message")
        yield machine.cost()

    def kem() -> Iterator[Cost]:
        ciphertext, secret = api.encapsulate(public, generator.randbytes(TAPE))
        yield machine.cost()
        if api.decapsulate(private, ciphertext) != secret or not any(secret):
            raise WrongResult(f"{' '.join(build)}: decapsulation gave another secret")
        yield machine.cost()

    def flash(*functions: str) -> int:
        functions = (f"ntru_set_{build.set.upper()}", *functions)
        return firmware.flash_bytes(firmware.build(build.core, options, functions=functions))

    def table(variant: str, costs: dict[str, Cost], needs: dict[str, tuple[str, ...]]) -> list[Row]:
        both = flash(*needs["encrypt"], *needs["decrypt"])
        return [
            rows.modelled(
                Key(build.core, build.set, variant, build.profile, operation),
                cost,
                other_ram=workspace,
                flash=flash(*needs[operation]),
                sizes=(len(public), ciphertext_size),
                encrypt_decrypt_flash=both,
            )
            for operation, cost in costs.items()
        ]

    costs |= _medians([list(raw()) for _ in range(MESSAGES)])
    if build.variant == PUBLIC_KEM:
        costs |= _medians([list(kem()) for _ in range(MESSAGES)])
        return table(PUBLIC_KEM, costs, NEEDS | KEM_NEEDS)
    result = table(build.variant, costs, NEEDS)
    if build.variant == CONSTANT_TIME:
        result += table(KEM, _medians([list(kem()) for _ in range(MESSAGES)]), KEM_NEEDS)
    if build.variant in PATTERN_KINDS and build == (
        "cortex-m0",
        PATTERN_SET,
        build.variant,
        "fast",
    ):
        product = _secret_product(PATTERN_KINDS[build.variant])
        result[-1] = dataclasses.replace(result[-1], secret_product=product)
    return result


def _secret_product(kind: str) -> dict[str, int]:
    """Decryption's F·e alone, as a mean over keys."""
    searched, *kept = patterns.measure(PATTERN_SET, kinds=(kind,))
    figures = {"cycles": searched.cycles, "flash_accesses": searched.flash_accesses}
    return figures | ({"kept_cycles": kept[0].cycles} if kept else {})


def _medians(round_trips: list[list[Cost]]) -> dict[str, Cost]:
    return {
        operation: sorted(costs, key=lambda cost: cost.cycles)[len(costs) // 2]
        for operation, *costs in zip(("encrypt", "decrypt"), *round_trips, strict=True)
    }
