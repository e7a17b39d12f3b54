# SPDX-License-Identifier: Apache-2.0
"""Runs Verilator's linter, with every warning on, over the accelerator's RTL."""

from collections.abc import Sequence
from pathlib import Path

from scripts import process
from scripts.emulators.rtl_design import RTL, TIMEOUT, Design, sources
from scripts.env import ROOT, debian

#: Both convolutions, and the ends of each parameter's range and of an address's width.
DESIGNS = (
    *(Design(8, 541), Design(1, 8), Design(5, 2047), Design(63, 63), Design(64, 64)),
    *(Design(1, 401, engine=True), Design(8, 2047, engine=True), Design(401, 401, engine=True)),
    Design(1, 8, plus=True),
)


def check(files: Sequence[Path]) -> bool:
    """Any file of the design stands for all of it. Any other file is a top level."""
    debian.require("verilator")
    paths = [ROOT / file for file in files]
    runs: list[list[str | Path]] = [["-y", RTL, path] for path in paths if path.parent != RTL]
    if len(runs) < len(paths):
        for design in DESIGNS:
            settings = [f"-G{key}={value}" for key, value in design.parameters.items()]
            runs.append(["--top-module", design.top, *settings, *sources()])
    lint = ["verilator", "--lint-only", "-Wall", "--default-language", "1364-2005"]
    return all(process.run([*lint, *words], TIMEOUT).ok for words in runs)
