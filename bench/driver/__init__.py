# SPDX-License-Identifier: Apache-2.0
"""Whole operations under Zephyr on ntru_arty_a7, in software and with the accelerator's RTL."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace

from bench.driver import measure
from ntru.native import cbuild
from scripts.env import Unavailable, zephyr

#: With this set and these lanes, an encryption must be this many times as fast as in software.
TARGET_SET, TARGET_LANES = "ees677ep1", 32
TARGETS = {"interrupt": 2, "polled": 2, "dma": 2, "engine": 15, "units": 15}

LINE = "{:10} {:8}{:>12}{:>12}{:>9}{:>12}{:>10}{:>12}{:>10}{:>10}{:>14}".format
HEADINGS = ("mode", "", "software", "CPU", "asleep", "handshakes", "accesses", "total")

LEGEND = """
Software and CPU are cycles of the Cortex-M0 model, over Renode's trace. The total adds the
simulated clocks asleep and in handshakes, and {} wait states an access. "emulated" is the speed-up
in Renode's own time, where an instruction takes one clock. Energy is an estimate."""


def _parse(words: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("./run bench --driver", description=__doc__)
    add = parser.add_argument
    add("--set", type=str.lower, choices=cbuild.SETS, default=TARGET_SET, metavar="NAME")
    add("--lanes", type=int, default=TARGET_LANES, metavar="M", help="from 1 to 1499")
    add("--mode", action="append", choices=list(measure.MODES), help="by default, all")
    add("--wait-states", type=int, default=8, metavar="N", help="of the bus, for each access")
    arguments = parser.parse_args(words)
    if not 1 <= arguments.lanes <= 1499 or arguments.wait_states < 0:
        parser.error("--lanes is from 1 to 1499, and --wait-states at least 0")
    return arguments


def main(words: Sequence[str] | None = None) -> int:
    arguments = _parse(words)
    modes = {*(arguments.mode or measure.MODES)}
    if "units" in modes:
        modes.add("engine")
    try:
        env = zephyr.require().env
        results = {
            mode: measure.run(env, arguments.set, mode, arguments.lanes)
            for mode in measure.MODES
            if mode in modes
        }
    except (measure.Failed, Unavailable) as error:
        print(f"./run bench: {error}", file=sys.stderr)
        return 1

    # With the hash unit, an image hashes nothing in software, whatever the context.
    for operation, pair in results.get("units", {}).items():
        results["units"][operation] = replace(pair, software=results["engine"][operation].software)

    print(LINE(*HEADINGS, "speed-up", "emulated", "uJ"))
    missed = []
    waits = arguments.wait_states
    for mode, pairs in results.items():
        for operation, pair in pairs.items():
            cost, software = pair.accelerated, pair.software.cpu
            total = cost.cycles(waits)
            parts = (cost.cpu, cost.asleep, cost.handshakes, cost.accesses)
            figures = (f"{each:,}" for each in (software, *parts, total))
            ratios = (software / total, pair.software.emulated / cost.emulated)
            before, after = (each.microjoules(waits) for each in (pair.software, cost))
            energy = f"{before:.0f} -> {after:.0f}"
            print(LINE(mode, operation, *figures, *(f"{each:.2f}" for each in ratios), energy))
            if operation == "encrypt" and software < TARGETS[mode] * total:
                missed.append(mode)
    print(LEGEND.format(waits))

    if (arguments.set, arguments.lanes) != (TARGET_SET, TARGET_LANES):
        return 0
    for mode in results:
        verdict = "MISSED" if mode in missed else "met"
        print(f"{verdict}: {mode}: an encryption {TARGETS[mode]} times as fast as in software")
    return 1 if missed else 0
