# SPDX-License-Identifier: Apache-2.0
"""The tables of docs/internals/accelerator.md, each a function of the results."""

from bench.accel.products import SETS
from bench.accel.results import PLUS, PUBLISHED, SET, SMALL, SWEEP, UNIVERSAL, Results
from bench.tables import _markdown
from scripts.emulators.rtl_design import Design

AREA = "LUTs|Flip-flops|Block RAMs"


def _area(results: Results, design: Design) -> list[object]:
    build = results["builds"][str(design)]
    return [build["luts"], build["flip_flops"], f"{build['block_rams']:g}"]


def tools(results: Results) -> str:
    return f"Measured with {', '.join(results['tools'])}.\n"


def published(results: Results) -> str:
    lines: list[list[object]] = []
    for design, (authors, *figures) in PUBLISHED.items():
        build = results["builds"][str(design)]
        ours = [build["cycles"][SET], build["lifted_cycles"], *_area(results, design)]
        lines.append([f"**This design, M = {design.m}**", *ours])
        lines.append([f"{authors}, M = {design.m}, published", *(f or "-" for f in figures)])
    return _markdown(f"Design|Cycles, r·h|Cycles, f·e|{AREA}", lines)


def sweep(results: Results) -> str:
    lines = ([d.m, results["builds"][str(d)]["cycles"][SET], *_area(results, d)] for d in SWEEP)
    return _markdown(f"M|Cycles|{AREA}", lines, 0)


def universal(results: Results) -> str:
    return _markdown(f"M|N_MAX|{AREA}", ([d.m, d.n_max, *_area(results, d)] for d in UNIVERSAL), 0)


def units(results: Results) -> str:
    return _markdown(f"Top level|{AREA}", ([d.top, *_area(results, d)] for d in (SMALL, PLUS)))


def sets(results: Results) -> str:
    lines = (
        [
            name,
            ", ".join(str(weight) for weight in SETS[name].weights if weight),
            *(results["builds"][str(design)]["cycles"][name] for design in UNIVERSAL),
        ]
        for name in sorted(SETS, key=lambda name: (SETS[name].n, name))
    )
    return _markdown(
        "|".join(["Set|Weights", *(f"Cycles, M = {d.m}" for d in UNIVERSAL)]), lines, 2
    )


def placement(results: Results) -> str:
    line = [results["placement"][key] for key in ("logic_cells", "block_rams", "megahertz")]
    return _markdown("Logic cells|Block RAMs of 4 Kbit|MHz", [line], 0)


TABLES = {
    table.__name__: table for table in (tools, published, sweep, universal, units, sets, placement)
}
