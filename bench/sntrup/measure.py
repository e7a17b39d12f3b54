# SPDX-License-Identifier: Apache-2.0
"""The three operations, through the public API, in an image that links one set."""

import dataclasses
import random

from bench import rows
from bench.measure import KEM_NEEDS, NEEDS, PUBLIC_ADDRESSES, Build
from bench.rows import CONSTANT_TIME, Key, Row, WrongResult
from bench.sntrup import plain, products
from scripts.emulators import firmware, model
from scripts.emulators.api import Api
from scripts.emulators.machine import Machine

SETS = tuple(plain.SETS)

#: The profiles and the multipliers of whole operations are compared on one set.
COMPARED = "sntrup761"

#: Where each stage starts.
STAGES = {
    "products": ("ntru_sntrup_multiply", "ntru_sntrup_multiply_mod3"),
    "inversion": ("ntru_sntrup_divide", "ntru_sntrup_invert_mod3"),
    "sampling": ("ntru_sntrup_draw_small", "ntru_sntrup_draw_short"),
    "hashing": ("ntru_sntrup_hash",),
    "encoding": tuple(
        f"ntru_sntrup_{verb}_{kind}"
        for verb in ("encode", "decode")
        for kind in ("public", "rounded")
    ),
}

TAPE = 16384


def builds(name: str) -> list[Build]:
    found = [Build(core, name, CONSTANT_TIME, "fast") for core in model.CORES]
    if name == COMPARED:
        found += [build._replace(profile="small") for build in found]
        found += [Build(core, name, PUBLIC_ADDRESSES.variant, "fast") for core in model.CORES]
    return found


def measure(build: Build) -> list[Row]:
    options = firmware.options(build.set, profile=build.profile)
    if build.variant == PUBLIC_ADDRESSES.variant:
        options = dataclasses.replace(options, extra=("ASM",))
    image, generator = firmware.build(build.core, options), random.Random(build.set)

    # Watching every access for misalignment would make key generation slow to run.
    machine = Machine(image, build.core, strict=False, stages=STAGES)
    private = Api(machine).keygen(build.set, generator.randbytes(TAPE))
    costs = {"keygen": machine.cost()}
    public = Api(machine).export(private, private=True)

    machine = Machine(image, build.core, strict=build.core == "cortex-m4", stages=STAGES)
    ciphertext, secret = Api(machine).encapsulate(public, generator.randbytes(TAPE))
    costs["encrypt"] = machine.cost()
    if Api(machine).decapsulate(private, ciphertext) != secret or not any(secret):
        raise WrongResult(f"{' '.join(build)}: decapsulation gave another secret")
    costs["decrypt"] = machine.cost()

    def flash(*operations: str) -> int:
        functions = [f"ntru_set_{build.set.upper()}"]
        functions += [name for operation in operations for name in (NEEDS | KEM_NEEDS)[operation]]
        return firmware.flash_bytes(firmware.build(build.core, options, functions=functions))

    workspace, both = machine.call("harness_workspace_size"), flash("encrypt", "decrypt")
    keygen, encrypt, decrypt = (
        rows.modelled(
            Key(*build, operation),
            cost,
            other_ram=workspace,
            flash=flash(operation),
            sizes=(len(public), len(ciphertext)),
            encrypt_decrypt_flash=both,
        )
        for operation, cost in costs.items()
    )
    keygen = dataclasses.replace(keygen, all_flash_bytes=flash(*costs))
    if (build.variant, build.profile) == (CONSTANT_TIME, "fast"):
        encrypt = dataclasses.replace(encrypt, multipliers=products.measure(build.core, build.set))
    return [keygen, encrypt, decrypt]
