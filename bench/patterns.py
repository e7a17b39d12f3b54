# SPDX-License-Identifier: Apache-2.0
"""Decryption's product F·e alone, by an index list and by each kind of pattern, in the model.

`python -m bench.patterns [SET]` prints the comparison.
"""

import argparse
import dataclasses
import random
import statistics
import struct
from dataclasses import dataclass

from bench.rows import WrongResult
from ntru.native import cbuild
from scripts.emulators import firmware
from scripts.emulators.machine import Machine
from scripts.sets import table

KINDS = ("unmixed", "mixed", "overlapping")

#: Guillen et al., DATE 2017, for EES761EP1 on an XMC1100. The second includes the search.
PUBLISHED = {"standard": 1_005_885, "pattern": 696_190}

_SETS = table.of_sves(table.read())

#: The degree and the number of nonzero coefficients of F.
SHAPES = {it.name: (it.n, it.terms) for it in _SETS}

PRODUCT_FORM_SETS = tuple(it.name for it in _SETS if it.product_form)
ORDINARY_SETS = tuple(name for name in cbuild.SETS if name not in PRODUCT_FORM_SETS)


@dataclass(frozen=True)
class Product:
    """Means over random keys, since the cost of a pattern product depends on the key."""

    kind: str  # "standard", or one of KINDS
    kept: bool  # the patterns were found beforehand; otherwise the search is included
    cycles: int
    flash_accesses: int
    fewest_cycles: int
    most_cycles: int

    def cycles_with(self, wait_states: int) -> int:
        return self.cycles + wait_states * self.flash_accesses


def options(kind: str, *sets: str) -> cbuild.Options:
    """The Cortex-M build of the standard variant, or of the pattern variant of one kind."""
    if kind == "standard":
        return firmware.options(*sets, variant="standard")
    chosen = firmware.options(*sets, variant="pattern")
    return dataclasses.replace(chosen, extra=(*chosen.extra, f"PATTERN_{kind}"))


def multiply(machine: Machine, a: list[int], positions: list[int], kept: bool) -> list[int]:
    """a times the polynomial that is +1 at the first half of `positions` and -1 at the rest.

    The product is the machine's last call.
    """
    n, terms = len(a), len(positions)
    machine.release()
    out = machine.put(bytes(2 * (n + 15)), aligned=True)
    room = 2 * (2 * n + 64 + terms)  # as in the workspace
    operand = machine.put(struct.pack(f"<{n}H", *a).ljust(room, b"\0"), aligned=True)
    sparse = machine.put(struct.pack(f"<{terms}H", *positions), aligned=True), terms // 2
    if kept:
        plan = machine.call_pointer("ntru_pattern_search", operand, n, *sparse, terms)
        in_flash = machine.put(machine.get(plan, 4 + 2 * terms), constant=True)
        machine.call("ntru_pattern_convolve", out, operand, n, in_flash)
    else:
        machine.call("ntru_ring_convolve", out, operand, n, *sparse)
    return list(struct.unpack(f"<{n}H", machine.get(out, 2 * n)))


def multiplier(choices: cbuild.Options, core: str = "cortex-m0") -> Machine:
    """A machine for `multiply`."""
    functions = ["ntru_ring_convolve"]
    if choices.variant == "pattern":
        functions += ["ntru_pattern_search", "ntru_pattern_convolve"]
    files = cbuild.sources(("base", "ring"))
    return Machine(firmware.link(core, files, functions, choices), core)


def _constant_term(a: list[int], positions: list[int]) -> int:
    half = len(positions) // 2
    return (sum(a[-p] for p in positions[:half]) - sum(a[-p] for p in positions[half:])) % 2048


def measure(
    set_name: str = "ees761ep1",
    core: str = "cortex-m0",
    keys: int = 16,
    kinds: tuple[str, ...] = ("standard", *KINDS),
) -> list[Product]:
    """The standard product, then each kind without and with kept patterns, on the same keys."""
    n, terms = SHAPES[set_name]
    draw = random.Random(set_name)
    e = [draw.randrange(2048) for _ in range(n)]
    secrets = [draw.sample(range(n), terms) for _ in range(keys)]
    expected = [[_constant_term(e[i:] + e[:i], F) for i in range(n)] for F in secrets]
    products = []
    for kind in kinds:
        machine = multiplier(options(kind, set_name), core)
        for kept in (False, True) if kind in KINDS else (False,):
            costs = []
            for positions, answer in zip(secrets, expected, strict=True):
                if multiply(machine, e, positions, kept) != answer:
                    raise WrongResult(f"{core} {set_name} {kind}: F·e is wrong")
                costs.append(machine.cost())
            cycles = [cost.cycles for cost in costs]
            mean = round(statistics.mean(cycles))
            accesses = round(statistics.mean(cost.flash_accesses for cost in costs))
            products.append(Product(kind, kept, mean, accesses, min(cycles), max(cycles)))
    return products


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.patterns", description=__doc__)
    parser.add_argument(
        "set", nargs="?", default="ees761ep1", type=str.lower, choices=ORDINARY_SETS
    )
    name = parser.parse_args().set
    products = measure(name)
    print(f"{name}: F·e in Cortex-M0 cycles, modelled with no wait states")
    for product in products:
        label = product.kind + (", kept" if product.kept else "")
        print(
            f"  {label:18} {product.cycles:9,} {product.cycles / products[0].cycles:5.0%}"
            f"  ({product.fewest_cycles:,} to {product.most_cycles:,}, by key)"
        )
    if name == "ees761ep1":
        print("published, on an XMC1100 with its flash wait states")
        for label, cycles in PUBLISHED.items():
            print(f"  {label:18} {cycles:9,} {cycles / PUBLISHED['standard']:5.0%}")


if __name__ == "__main__":
    main()
