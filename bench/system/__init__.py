# SPDX-License-Identifier: Apache-2.0
"""True cycles on ntru_ulx3s, in Verilator, for software and with the accelerator."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from bench import rows
from bench.system import measure
from bench.system.measure import Step
from scripts.emulators.model import RV32
from scripts.emulators.rtl_design import ToolFailed
from scripts.emulators.sample_build import Failed
from scripts.env import Unavailable

BASELINE = Path(rows.__file__).with_name("baseline.json")
SET = "ees743ep1"

#: Software has an image of its own: with the driver, every hash would go to the hardware.
BUILDS = {
    "accelerator": ("NTRU_ACCEL=y",),
    "-Os": ("NTRU_ACCEL=n",),
    "-O2": ("NTRU_ACCEL=n", "SPEED_OPTIMIZATIONS=y"),
}

#: The steps of each, and how many times as fast as the best software it must be.
TARGETS = {
    "encrypt": (("encrypt",), 10),
    "decrypt": (("decrypt",), 10),
    "keygen": (("keygen",), 3),
    "handshake": (("hello", "welcome"), 3),
}

LEGEND = """
EES743EP1. Cycles and instructions are the simulated processor's own counts, transfers and
interrupts included. "software" is the faster build for that row. "RV32IMC" is the instruction count
of ./run bench, which has no Zephyr, and compressed instructions."""

Results = Mapping[str, Mapping[str, Step]]


class Line(NamedTuple):
    operation: str
    build: str
    software: int
    instructions: int
    accelerator: int

    @property
    def met(self) -> bool:
        return self.software >= TARGETS[self.operation][1] * self.accelerator


def compare(results: Results) -> list[Line]:
    """Raises Failed unless every build gave the same bytes."""
    for step in measure.STEPS:
        if len({steps[step].output for steps in results.values()}) != 1:
            raise Failed(f"the builds disagree on the output of {step}")
    lines = []
    for operation, (parts, _) in TARGETS.items():
        cycles = {
            name: sum(steps[each].cycles for each in parts) for name, steps in results.items()
        }
        accelerator = cycles.pop("accelerator")
        best = min(cycles, key=lambda name: cycles[name])
        instructions = sum(results[best][each].instructions for each in parts)
        lines.append(Line(operation, best, cycles[best], instructions, accelerator))
    return lines


def _show(lines: Sequence[Line]) -> None:
    counts = {
        row.operation: row.cycles
        for row in rows.load(BASELINE)
        if (row.core, row.set, row.variant, row.profile) == (RV32, SET, rows.PUBLIC, "fast")
    }
    show = "{:10}{:>16}{:>13}{:>10}{:>8}{:>14}{:>8}{:>11}".format
    print(
        show("", "software", "accelerator", "speed-up", "target", "instructions", "CPI", "RV32IMC")
    )
    for line in lines:
        print(
            show(
                line.operation,
                f"{line.software:,} {line.build}",
                f"{line.accelerator:,}",
                f"{line.software / line.accelerator:.2f}",
                TARGETS[line.operation][1],
                f"{line.instructions:,}",
                f"{line.software / line.instructions:.2f}",
                f"{counts[line.operation]:,}" if line.operation in counts else "-",
            )
        )
    print(LEGEND)


def _show_profile(steps: Mapping[str, Step]) -> None:
    for name, step in steps.items():
        print(f"{name}: {step.cycles:,} cycles, {step.instructions:,} instructions")
        for function, cycles in step.profile.most_common(15):
            print(f"{cycles:12,} {cycles / step.cycles:4.0%}  {function}")


def main(words: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("./run bench --system", description=__doc__)
    parser.add_argument(
        "--profile",
        choices=[name.lstrip("-") for name in BUILDS],
        help="only show where this build's cycles go",
    )
    wanted = parser.parse_args(words).profile
    try:
        if wanted:
            _show_profile(measure.run(*BUILDS.get(wanted) or BUILDS[f"-{wanted}"]))
            return 0
        lines = compare({name: measure.run(*settings) for name, settings in BUILDS.items()})
    except (Failed, ToolFailed, Unavailable) as error:
        print(f"./run bench: {error}", file=sys.stderr)
        return 1
    _show(lines)
    for line in lines:
        verdict = "met" if line.met else "MISSED"
        print(f"{verdict}: {line.operation} {TARGETS[line.operation][1]} times as fast")
    return 0 if all(line.met for line in lines) else 1
