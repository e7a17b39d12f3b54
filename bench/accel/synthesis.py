# SPDX-License-Identifier: Apache-2.0
"""Area from Yosys for Xilinx 7-series, and a clock rate from nextpnr for the iCE40."""

import functools
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from scripts.emulators.rtl_design import Design, ToolFailed, cached, sources, tool
from scripts.env import debian

#: The LUTs that each cell occupies. None is assumed to share one, or to vanish into another.
LUTS = {f"LUT{inputs}": 1 for inputs in range(1, 7)}
LUTS |= {"INV": 1, "SRL16E": 1, "SRLC32E": 1, "RAM32M": 4, "RAM64M": 4}
LUTS |= {"RAM32X1D": 2, "RAM64X1D": 2, "RAM128X1D": 4}
FLIP_FLOPS = ("FDRE", "FDSE")
#: In blocks of 36 Kbit, as Vivado reports them.
BLOCK_RAM = {"RAMB18E1": 0.5, "RAMB36E1": 1.0}
#: Parts of a slice that come with its LUTs.
FREE = ("CARRY4", "MUXF7", "MUXF8")

DEVICE = ("--hx8k", "--package", "ct256")


class Area(NamedTuple):
    luts: int
    flip_flops: int
    block_rams: float


class Placement(NamedTuple):
    logic_cells: int
    block_rams: int
    megahertz: float


@functools.cache
def version(program: str) -> str:
    debian.require(program)
    text = tool([program, "--version"])
    number = re.search(r"\d+\.\d+", text)
    return f"{program} {number[0]}" if number else text.strip()


def _sources(design: Design) -> list[Path]:
    """A file that Yosys reads changes how it maps the others, even if nothing uses it."""
    return [file for file in sources() if design.plus or "plus" not in file.name]


def _yosys(design: Design, top: str, files: Sequence[Path], script: str, folder: Path) -> None:
    settings = " ".join(f"-chparam {key} {value}" for key, value in design.parameters.items())
    commands = f"hierarchy -top {top} {settings}; {script}"
    tool(["yosys", "-qq", "-f", "verilog -defer", "-p", commands, *files], folder)


def count(cells: Mapping[str, int]) -> Area:
    if unknown := set(cells) - {*LUTS, *FLIP_FLOPS, *BLOCK_RAM, *FREE}:
        raise ToolFailed(f"the area of these cells is not known: {', '.join(sorted(unknown))}")
    return Area(
        sum(size * cells.get(name, 0) for name, size in LUTS.items()),
        sum(cells.get(name, 0) for name in FLIP_FLOPS),
        sum(size * cells.get(name, 0) for name, size in BLOCK_RAM.items()),
    )


def _for_xilinx(design: Design) -> Path:
    script = f"synth_xilinx -flatten -noiopad -noclkbuf -top {design.top}; check -assert"
    script += "; tee -o cells.txt stat"
    script += "; read_verilog -overwrite -lib -specify +/xilinx/cells_sim.v; tee -o paths.txt sta"

    def make(folder: Path) -> None:
        _yosys(design, design.top, _sources(design), script, folder)

    return cached(f"xilinx-{design}", _sources(design), [version("yosys"), script], make)


def area(design: Design) -> Area:
    """Of the whole top level, with both bus interfaces."""
    folder = _for_xilinx(design)
    listing = (folder / "cells.txt").read_text().partition("Number of cells")[2]
    if not (cells := re.findall(r"^ +(\S+) +(\d+)$", listing, re.MULTILINE)):
        raise ToolFailed(f"no cells are listed in {folder / 'cells.txt'}")
    return count({name: int(number) for name, number in cells})


def longest_path(design: Design) -> int:
    """In picoseconds, by the delays that Yosys has for the cells. Wires take no time."""
    report = _for_xilinx(design) / "paths.txt"
    if not (latest := re.search(r"Latest arrival time in \S+ is (\d+)", report.read_text())):
        raise ToolFailed(f"no path is listed in {report}")
    return int(latest[1])


def place(design: Design) -> Placement:
    files = [*_sources(design), Path(__file__).with_name("registered.v")]
    script = "synth_ice40 -top registered -json netlist.json"
    command = ["nextpnr-ice40", *DEVICE, "--json", "netlist.json", "--report", "report.json"]
    command += ["--seed", "1", "--log", "nextpnr.log"]

    def make(folder: Path) -> None:
        _yosys(design, "registered", files, script, folder)
        tool(command, folder)

    settings = [version("yosys"), version("nextpnr-ice40"), script, *command]
    folder = cached(f"ice40-{design}", files, settings, make)
    report = json.loads((folder / "report.json").read_text())
    used = {name: cells["used"] for name, cells in report["utilization"].items()}
    (clock,) = report["fmax"].values()
    return Placement(used["ICESTORM_LC"], used["ICESTORM_RAM"], round(clock["achieved"], 1))
