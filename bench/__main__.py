# SPDX-License-Identifier: Apache-2.0
"""Cycles, RAM, flash and energy of each set, variant, profile and operation, and of the peers."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from bench import printed, publish, rows, session, suite, targets
from bench.rows import Row
from ntru.native.cbuild import BuildError
from scripts.emulators.api import Refused
from scripts.emulators.machine import Fault
from scripts.emulators.power_model import BadPowerModel
from scripts.env import Unavailable

BASELINE = Path(__file__).with_name("baseline.json")

EXPECTED = (BadPowerModel, BuildError, Fault, Refused, Unavailable, rows.BadRows, rows.WrongResult)

#: Packages here with a main() of their own, which is imported only when asked for.
OTHERS = {
    "gateway": "measure the host's gateway",
    "accel": "simulate, synthesize and place the accelerator's RTL",
    "engine": "simulate and synthesize the RTL's engine for whole operations",
    "driver": "measure the accelerator through its driver, under Zephyr",
    "system": "count true cycles on the FPGA system, in Verilator",
}

LEGEND = """
Cortex-M0 cycles are modelled, with no wait states. Cortex-M4 cycles are an approximation.
RV32's are instructions. The AVR's are simavr's. The host's are ticks of its time-stamp counter.
Energy is an estimate. Sizes are in bytes."""


def _parse(words: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("./run bench", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--json", type=Path, metavar="FILE", help="also write the rows to FILE")
    add(
        "--set",
        action="append",
        type=str.lower,
        choices=suite.NAMES,
        metavar="NAME",
        help=f"only this set or peer; may be repeated: {', '.join(suite.NAMES)}",
    )
    add("--ours", action="store_true", help="only this module's sets: no peer, and nothing timed")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="fail on a missed target, or a regression of over 2%%")
    add("--update", action="store_true", help="rewrite the baseline, and the tables and plots")
    add("--render", action="store_true", help="rewrite the tables and plots from the baseline")
    add(
        "--table",
        nargs="*",
        choices=printed.CAPTIONS,
        metavar="NAME",
        help=f"print all tables of the baseline, or these: {', '.join(printed.CAPTIONS)}",
    )
    add("--session", action="store_true", help="measure a session, and fail on a missed target")
    for name, text in OTHERS.items():
        add(f"--{name}", nargs=argparse.REMAINDER, help=f"{text}; its own options follow")
    arguments = parser.parse_args(words)
    if arguments.ours:
        if arguments.check:
            parser.error("--check measures no peer, so it takes no --ours")
        arguments.set = arguments.set or suite.OURS
        if not set(arguments.set) <= set(suite.OURS):
            parser.error("--ours takes no peer in --set")
    for name in OTHERS:
        if getattr(arguments, name) is not None and (arguments.set or arguments.json):
            parser.error(f"--{name} must come first")
    if arguments.session and (arguments.set or arguments.json):
        parser.error("--session takes no other option")
    if arguments.table is not None and (arguments.set or arguments.json):
        parser.error("--table takes no other option")
    if arguments.set and arguments.render:
        parser.error("--render measures nothing, so it takes no --set or --ours")
    if arguments.check and not set(arguments.set or ()) <= set(targets.NAMES):
        parser.error(f"--check knows only {', '.join(targets.NAMES)}")
    if (file := arguments.json) and (
        file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK)
    ):
        parser.error(f"cannot write to {file}")
    return arguments


def _show(measured: Sequence[Row]) -> None:
    line = "{:10} {:18} {:18} {:8} {:10}{:>12}{:>8}{:>9}{:>11}".format
    print(line(*rows.Key._fields, "cycles", "RAM", "flash", "uJ"))
    for row in measured:
        figures = (f"{value:,}" for value in (row.cycles, row.ram_bytes, row.flash_bytes))
        print(line(*row.key, *figures, f"{row.microjoules:,}" if row.microjoules else "-"))
    for row in measured:
        if row.multipliers:
            figures = (f"{name} {cycles:,}" for name, cycles in sorted(row.multipliers.items()))
            print(f"One product, {row.core} {row.set}: {', '.join(figures)}")
    print(LEGEND)


def _check(measured: Sequence[Row], baseline: Sequence[Row], sets: tuple[str, ...]) -> bool:
    found = rows.index(measured)
    changes = list(targets.changes(found, rows.index(baseline), sets))
    failures = [*targets.misses(found, sets), *(text for worse, text in changes if worse)]
    for text in (text for worse, text in changes if not worse):
        print(f"Better: {text}")
    for text in failures:
        print(f"FAILED: {text}")
    if changes:
        print(f"The baseline is from {baseline[0].platform}, this run from {measured[0].platform}.")
        print("If the change is meant, run ./run bench --update.")
    count = sum(target.key.set in sets for target in targets.targets(found))
    print(f"{count} targets and {len(measured)} rows checked, {len(failures)} failed")
    return not failures


def _run(arguments: argparse.Namespace) -> int:
    if arguments.session:
        return session.main()
    if arguments.table is not None:
        print(printed.text(arguments.table, rows.index(rows.load(BASELINE))), LEGEND, sep="")
        return 0
    for name in OTHERS:
        if (words := getattr(arguments, name)) is not None:
            return int(importlib.import_module(f"bench.{name}").main(words))
    names = tuple(
        dict.fromkeys(arguments.set or (targets.NAMES if arguments.check else suite.NAMES))
    )
    needs_baseline = arguments.check or arguments.render or (arguments.update and arguments.set)
    baseline = rows.load(BASELINE) if needs_baseline else []
    unavailable: list[str] = []
    # A timed figure depends on the machine, so only a run by hand judges the host's target.
    timed = not (arguments.check or arguments.ours)
    measured = (
        baseline
        if arguments.render
        else list(suite.run(names, unavailable, timed, arguments.check))
    )
    if arguments.json:
        publish.write(arguments.json, rows.dumps(measured).encode())
    if not arguments.render:
        _show(measured)
    for text in unavailable:
        print(f"Not measured: {text}")
    if unavailable and arguments.update:
        sys.exit("./run bench: the baseline and the docs need every row, so they are unchanged")
    if arguments.update:
        baseline = list(rows.index([*baseline, *measured]).values())
        publish.write(BASELINE, rows.dumps(baseline).encode())
    if arguments.update or arguments.render:
        publish.PLOTS.mkdir(exist_ok=True)
        for path, data in publish.files(rows.index(baseline)).items():
            publish.write(path, data)
            print(f"Wrote {path}")
    if arguments.check:
        return 0 if _check(measured, baseline, names) else 1
    ticks = {row.key: row.cycles for row in measured if row.core == "host"}
    if ticks and ticks[targets.HOST] > ticks[targets.HOST_PEER]:
        print(f"FAILED: {targets.HOST}: slower than libntru on this machine")
        return 1
    return 0 if set(arguments.set or ()) <= {row.set for row in measured} else 1


def main(words: Sequence[str] | None = None) -> int:
    try:
        return _run(_parse(words))
    except EXPECTED as error:
        sys.exit(f"./run bench: {error}")
    except OSError as error:
        sys.exit(f"./run bench: {error.filename or 'output'}: {error.strerror}")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
