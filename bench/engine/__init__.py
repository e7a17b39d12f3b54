# SPDX-License-Identifier: Apache-2.0
"""The engine's cycles, area and longest path, from its RTL. Fails on a missed target."""

import argparse
import json
import sys
from collections.abc import Sequence

from bench import publish
from bench.accel import report
from bench.accel.testbench import BusError
from bench.engine import results, tables
from bench.rows import BadRows
from scripts.emulators.rtl_design import ToolFailed
from scripts.env import ROOT

PAGE = ROOT / "docs/internals/accelerator-engine.md"


def page(found: results.Results) -> str:
    return publish.with_tables(PAGE, "accel", tables.TABLES, found)


def _run(arguments: argparse.Namespace) -> bool:
    found = results.load() if arguments.render or arguments.table else results.measure()
    if arguments.update or arguments.render:
        stored = json.dumps(found, indent=1) + "\n"
        for path, text in ((results.FILE, stored), (PAGE, page(found))):
            publish.write(path, text.encode())
            print(f"Wrote {path}")
    else:
        print("", *(table(found) for table in tables.TABLES.values()), sep="\n")
    return report.judge(results.targets(found))


def main(words: Sequence[str] = ()) -> int:
    parser = argparse.ArgumentParser(
        "./run bench --engine", description=__doc__, allow_abbrev=False
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--update", action="store_true", help="rewrite the results and the tables")
    add("--render", action="store_true", help="rewrite the tables from the results")
    add("--table", action="store_true", help="print every table of the results, without measuring")
    try:
        return 0 if _run(parser.parse_args(words)) else 1
    except (BadRows, BusError, ToolFailed) as error:
        sys.exit(f"./run bench: {error}")
