# SPDX-License-Identifier: Apache-2.0
"""The accelerator's cycles, area and clock rate, from its RTL. Fails on a missed target."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from bench import publish
from bench.accel import report, results, tables
from bench.accel.results import RING, SMALL, Build, Results
from bench.accel.testbench import BusError
from bench.rows import BadRows
from scripts.emulators.rtl_design import ToolFailed
from scripts.env import ROOT, venv

PAGE = ROOT / "docs/internals/accelerator.md"
PLOT = publish.PLOTS / "accelerator.svg"


def page(found: Results) -> str:
    return publish.with_tables(PAGE, "accel", tables.TABLES, found)


def files(found: Results) -> dict[Path, bytes]:
    """All that the results decide."""
    venv.require("plot")
    from bench.accel import plot

    return {
        results.FILE: json.dumps(found, indent=1).encode() + b"\n",
        PAGE: page(found).encode(),
        PLOT: plot.draw(found),
    }


def judge(small: Build, ring: Build) -> bool:
    return report.judge(results.targets(small, ring))


def _run(arguments: argparse.Namespace) -> bool:
    if arguments.check:
        return judge(results.build(SMALL), results.build(RING))
    found = results.load() if arguments.render or arguments.table else results.measure()
    if arguments.update or arguments.render:
        for path, data in files(found).items():
            publish.write(path, data)
            print(f"Wrote {path}")
    else:
        print("", *(table(found) for table in tables.TABLES.values()), sep="\n")
    return judge(found["builds"][str(SMALL)], found["builds"][str(RING)])


def main(words: Sequence[str] = ()) -> int:
    parser = argparse.ArgumentParser("./run bench --accel", description=__doc__, allow_abbrev=False)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="measure only the two designs that have targets")
    add("--update", action="store_true", help="rewrite the results, and the tables and the plot")
    add("--render", action="store_true", help="rewrite the tables and the plot from the results")
    add("--table", action="store_true", help="print every table of the results, without measuring")
    try:
        return 0 if _run(parser.parse_args(words)) else 1
    except (BadRows, BusError, ToolFailed) as error:
        sys.exit(f"./run bench: {error}")
