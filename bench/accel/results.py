# SPDX-License-Identifier: Apache-2.0
"""What is measured of the accelerator, and the targets that it must meet."""

import functools
import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple, TypedDict

from bench.accel import synthesis, verilate
from bench.accel.products import SETS, sample
from bench.accel.report import Target
from bench.accel.testbench import STREAMS, Register, Testbench
from scripts.emulators.rtl_design import Design, ToolFailed

FILE = Path(__file__).with_name("results.json")

SET = "ees541ep1"
N = SETS[SET].n
SMALL, RING = Design(8, N), Design(N, N)
SWEEP = tuple(Design(m, N) for m in (1, 2, 4, 8, 16, 32, 64, 128, N))
#: These serve every set.
UNIVERSAL = (Design(8, 1499), Design(32, 1499))
#: SMALL, with the two units.
PLUS = SMALL._replace(plus=True)

#: What "N cycles and a small latency" may come to.
RING_LATENCY = 16


class Published(NamedTuple):
    authors: str
    #: For r * h, and for f * e.
    cycles: int
    lifted_cycles: int | None
    luts: int
    flip_flops: int | None
    block_rams: float | None


PUBLISHED = {
    SMALL: Published("Sánchez-Solano et al.", 7107, None, 603, 90, 8.5),
    RING: Published("Fritzmann et al.", N, 4 * N, 15167, None, None),
}


class Build(TypedDict):
    luts: int
    flip_flops: int
    block_rams: float
    #: By set.
    cycles: dict[str, int]
    #: For SET, with LIFT.
    lifted_cycles: int


class Results(TypedDict):
    tools: list[str]
    #: By the name of the design.
    builds: dict[str, Build]
    #: Of SMALL.
    placement: dict[str, float]


def cycles(design: Design, name: str, lift: bool = False) -> int:
    """From the last word in to the first word out, of a product that came out right."""
    product = sample(Random(name), SETS[name], lift)
    with Testbench(design) as bench:
        if bench.multiply(product, STREAMS) != product.expected():
            raise ToolFailed(f"{design} gave a wrong product for {name}")
        return bench.read(Register.CYCLES)


@functools.cache
def build(design: Design) -> Build:
    print(f"Measuring M = {design.m}, N_MAX = {design.n_max}", flush=True)
    area = synthesis.area(design)
    return Build(
        luts=area.luts,
        flip_flops=area.flip_flops,
        block_rams=area.block_rams,
        cycles={name: cycles(design, name) for name in (SETS if design in UNIVERSAL else [SET])},
        lifted_cycles=cycles(design, SET, lift=True),
    )


def measure() -> Results:
    return Results(
        builds={str(design): build(design) for design in (*SWEEP, *UNIVERSAL, PLUS)},
        placement=synthesis.place(SMALL)._asdict(),
        tools=[verilate.version(), *map(synthesis.version, ("yosys", "nextpnr-ice40"))],
    )


def load() -> Results:
    results: Results = json.loads(FILE.read_text())
    return results


def targets(small: Build, ring: Build) -> Iterator[Target]:
    theirs = PUBLISHED[SMALL]
    yield "M = 8, cycles", small["cycles"][SET], theirs.cycles - 1
    yield "M = 8, LUTs", small["luts"], theirs.luts
    yield "M = 8, block RAMs", small["block_rams"], (theirs.block_rams or 0) / 2
    yield "M = N, cycles for r * h", ring["cycles"][SET], N + RING_LATENCY
    yield "M = N, cycles for f * e", ring["lifted_cycles"], N + RING_LATENCY
    yield "M = N, LUTs", ring["luts"], PUBLISHED[RING].luts - 1
