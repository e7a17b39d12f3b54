# SPDX-License-Identifier: Apache-2.0
"""Runs a peer through peer.h in the cycle model."""

from pathlib import Path
from typing import NamedTuple

from bench import rows
from bench.peers.recipes import PEERS, Recipe
from bench.rows import OPERATIONS, PEER, Key, Row, WrongResult
from ntru.native import cbuild
from scripts.emulators import firmware
from scripts.emulators.machine import Cost, Machine

KEYS, CIPHERTEXT, SECRET = 16384, 2048, 256  # room for any peer's
FLAGS = ("-O3", "-std=gnu11")  # faster than -O2 or -Os for each library


class RoundTrip(NamedTuple):
    #: Each operation's cost, and its bytes of heap.
    costs: dict[str, tuple[Cost, int]]
    #: Of the public key and the ciphertext.
    sizes: tuple[int, int]
    keys: bytes
    ciphertext: bytes
    secret: bytes


def _link(core: str, recipe: Recipe, *functions: str) -> Path:
    needed = [f"peer_{function}" for function in ("load", *functions)]
    return firmware.link(core, recipe.files, needed, cbuild.Options(), (*FLAGS, *recipe.flags))


def round_trip(core: str, name: str) -> RoundTrip:
    recipe = PEERS[name]()
    operations = OPERATIONS[1:] if recipe.keys else OPERATIONS
    image = _link(core, recipe, *operations, "public_size", "ciphertext_size", "heap_size")
    keys = recipe.keys() if recipe.keys else bytes(KEYS)
    ciphertext = bytes(CIPHERTEXT)
    secrets: dict[str, bytes] = {}
    costs: dict[str, tuple[Cost, int]] = {}
    for operation in operations:
        # A machine of its own, so that the heap's size is this operation's.
        machine = Machine(image, core, strict=False, forgiving=recipe.misaligned)
        buffers = [machine.put(data, aligned=True) for data in (keys, ciphertext, bytes(SECRET))]
        failed = machine.call("peer_load", buffers[0], operation == "decrypt")
        for _ in range(1 + recipe.warms_up):
            failed |= machine.call(f"peer_{operation}", *buffers)
        if failed:
            raise WrongResult(f"{core} {name}: {operation} failed")
        costs[operation] = machine.cost(), machine.call("peer_heap_size")
        keys, ciphertext = machine.get(buffers[0], len(keys)), machine.get(buffers[1], CIPHERTEXT)
        secrets[operation] = machine.get(buffers[2], SECRET)
    if secrets["decrypt"] != secrets["encrypt"] or not any(secrets["encrypt"]):
        raise WrongResult(f"{core} {name}: decryption gave another secret")

    sizes = machine.call("peer_public_size"), machine.call("peer_ciphertext_size")
    return RoundTrip(costs, sizes, keys, ciphertext[: sizes[1]], secrets["encrypt"])


def measure(core: str, name: str) -> list[Row]:
    recipe, trip = PEERS[name](), round_trip(core, name)
    both = firmware.flash_bytes(_link(core, recipe, "encrypt", "decrypt"))
    return [
        rows.modelled(
            Key(core, name, PEER, "fast", operation),
            cost,
            other_ram=heap,
            flash=firmware.flash_bytes(_link(core, recipe, operation)),
            sizes=trip.sizes,
            encrypt_decrypt_flash=both,
        )
        for operation, (cost, heap) in trip.costs.items()
    ]
