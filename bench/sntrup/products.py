# SPDX-License-Identifier: Apache-2.0
"""One product in R/q by each multiplier, and by a secret in product form."""

import dataclasses
import random
import struct
from pathlib import Path

from bench.rows import WrongResult
from bench.sntrup import plain
from ntru.native import cbuild
from scripts.emulators import firmware
from scripts.emulators.machine import Machine

#: The nonzero coefficients of f1, f2 and f3. The first two multiply to about w.
PRODUCT_FORM = (18, 16, 8)

#: The multiplier with public addresses, by core.
DENSE = {"cortex-m0": "karatsuba", "cortex-m4": "toom"}

AREA = 16384  # bytes, more than any of them needs


def measure(core: str, name: str) -> dict[str, int]:
    """Cycles, by multiplier."""
    shape, generator = plain.SETS[name], random.Random(name)
    a = [plain.centre(generator.randrange(shape.q), shape.q) for _ in range(shape.p)]
    layout = f"<{shape.p}h"

    def machine(function: str, options: cbuild.Options, *files: Path) -> Machine:
        sources = [*files, *cbuild.sources(("base", "sntrup"))]
        return Machine(
            firmware.link(core, sources, (function, f"ntru_parameters_{name.upper()}"), options),
            core,
        )

    def cycles(target: Machine, function: str, operand: int, expected: list[int]) -> int:
        area = target.put(struct.pack(layout, *a).ljust(AREA, b"\0"), aligned=True)
        target.call(function, target.symbols[f"ntru_parameters_{name.upper()}"], area, operand)
        if list(struct.unpack(layout, target.get(area, 2 * shape.p))) != expected:
            raise WrongResult(f"{core} {name}: {function} gave another product")
        return target.cost().cycles

    def draw(weight: int) -> tuple[list[int], list[int]]:
        """Positions whose signs alternate, and the polynomial."""
        positions = generator.sample(range(shape.p), weight)
        signs = {position: (-1) ** index for index, position in enumerate(positions)}
        return positions, [signs.get(index, 0) for index in range(shape.p)]

    # With DSP instructions, only the `small` profile has the sparse multiplier.
    sparse = firmware.options(name, profile="small" if core == "cortex-m4" else "fast")
    dense = dataclasses.replace(firmware.options(name), extra=("ASM",))
    found = {}
    _, short = draw(shape.w)
    for label, options in ((DENSE[core], dense), ("sparse", sparse)):
        target = machine("ntru_sntrup_multiply", options)
        operand, expected = target.put(plain.small(short)), plain.multiply(a, short, shape.q)
        found[label] = cycles(target, "ntru_sntrup_multiply", operand, expected)

    target = machine("product_form_multiply", sparse, Path(__file__).with_name("product_form.c"))
    drawn = [draw(weight) for weight in PRODUCT_FORM]
    factors = b"".join(
        struct.pack(
            "<3I",
            target.put(plain.small(factor)),
            target.put(struct.pack(f"<{len(positions)}H", *positions), aligned=True),
            len(positions) // 2,
        )
        for positions, factor in drawn
    )
    f1, f2, f3 = (factor for _, factor in drawn)
    secret = [x + y for x, y in zip(plain.multiply(f1, f2, shape.q), f3, strict=True)]
    operand, expected = target.put(factors, aligned=True), plain.multiply(a, secret, shape.q)
    return found | {"product_form": cycles(target, "product_form_multiply", operand, expected)}
