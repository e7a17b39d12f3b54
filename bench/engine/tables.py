# SPDX-License-Identifier: Apache-2.0
"""The tables of docs/internals/accelerator-engine.md, each a function of the results."""

from bench.accel.operations import SETS
from bench.engine.results import ARTIX_7_35T, PUBLISHED, RINGS, UNIVERSAL, Build, Results
from bench.tables import _markdown

AREA = "LUTs|Flip-flops|Block RAMs|Longest path, ns"


def _area(build: Build) -> list[object]:
    path = f"{build['longest_path_ps'] / 1000:.1f}"
    return [build["luts"], build["flip_flops"], f"{build['block_rams']:g}", path]


def tools(results: Results) -> str:
    return f"Measured with {', '.join(results['tools'])}.\n"


def published(results: Results) -> str:
    lines: list[list[object]] = []
    for name, theirs in PUBLISHED.items():
        build = results["builds"][str(RINGS[name])]
        cycles = build["cycles"][name]
        lines.append([name, "**This design**", cycles["encrypt"], cycles["decrypt"], *_area(build)])
        lines.append(["", "Published", *theirs, "-", "-", "-"])
    return _markdown(f"Set|Design|Encrypt|Decrypt|{AREA}", lines, 2)


def streamed(results: Results) -> str:
    cycles = ((name, results["builds"][str(RINGS[name])]["cycles"][name]) for name in PUBLISHED)
    lines = ([name, each["encrypt_streamed"], each["decrypt_streamed"]] for name, each in cycles)
    return _markdown("Set|Encrypt|Decrypt", lines)


def universal(results: Results) -> str:
    lines = [[f"M = {design.m}", *_area(results["builds"][str(design)])] for design in UNIVERSAL]
    return _markdown(f"Build|{AREA}", [*lines, ["An Artix-7 35T has", *ARTIX_7_35T, "-"]])


def sets(results: Results) -> str:
    lines: list[list[object]] = []
    for name in sorted(SETS, key=lambda name: (SETS[name].n, name)):
        cycles = (results["builds"][str(design)]["cycles"][name] for design in UNIVERSAL)
        lines.append([name, *(n for each in cycles for n in (each["encrypt"], each["decrypt"]))])
    heading = "|".join(f"Encrypt, M = {d.m}|Decrypt, M = {d.m}" for d in UNIVERSAL)
    return _markdown(f"Set|{heading}", lines)


TABLES = {table.__name__: table for table in (tools, published, streamed, universal, sets)}
