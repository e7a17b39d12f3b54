# SPDX-License-Identifier: Apache-2.0
"""The system in Verilator, with the board's flash, UARTs and a sensor at its pins."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts import process
from scripts.emulators.rtl_design import cached, tool
from scripts.env import debian, say
from scripts.fpga import layout, sources

SIM = sources.HERE / "sim"
CONSTANTS = ("CLOCK_HZ", "BAUD", "FLASH_SIZE", "RAM_ADDRESS", "RAM_SIZE")

OPTIONS = (
    *("--cc", "--exe", "--build", "-j", "0", "--prefix", "Vtop", "--top-module", layout.NAME),
    *("-O3", "--flatten", "--x-assign", "fast", "--x-initial", "fast", "--no-timing"),
    *("--timescale", "1ns/1ps", "-DSYNTHESIS", "-Wno-UNOPTFLAT", "-o", "../simulator"),
    *("-MAKEFLAGS", "CXX=clang++ LINK=clang++ OPT_FAST=-O2 VM_PARALLEL_BUILDS=1"),
    *("--output-split", "0", "-LDFLAGS", "-lutil"),
    *("-CFLAGS", "-std=c++17 -Wall -Wextra"),
    *("-CFLAGS", " ".join(f"-D{name}={getattr(layout, name)}" for name in CONSTANTS)),
)


def _replace(file: Path, old: str, new: str) -> None:
    file.write_text(file.read_text().replace(old, new))


def program() -> Path:
    """It must run in its own folder, which holds the contents of the ROM."""
    debian.require(*debian.VERILATOR, "clang")  # A quarter faster than with GCC.
    files = [*sorted(SIM.iterdir()), *sources.files()]

    def make(folder: Path) -> None:
        say("Building the simulator")
        verilog = sources.copy(files, folder)
        # These comments would keep the processor's signals from being optimised.
        _replace(folder / "VexRiscv_Full.v", "/* verilator public */", "")
        _replace(folder / f"{layout.NAME}.v", "\nntru_accel_plus #", "\nresting #")
        tool(["verilator", *OPTIONS, "settings.vlt", *verilog, "board.cpp"], folder)

    version = tool(["verilator", "--version"])
    return cached(f"{layout.NAME}-simulator", files, [version, *OPTIONS], make) / "simulator"


@contextmanager
def command(
    flash: Path, console: Path | None, link: Path | None, profile: Path | None = None
) -> Iterator[tuple[process.Command, Path]]:
    """The command, and where to run it. `console` and `link` become terminals while it runs.

    Without `console`, that is on standard input and output.
    """
    binary = program()
    with tempfile.TemporaryDirectory() as scratch:
        terminals = [link or Path(scratch, "link"), *([console] if console else [])]
        for name in terminals:
            if name.is_symlink() and not name.exists():  # A simulator was killed.
                name.unlink()
            if name.exists():
                raise ValueError(f"{name} exists already")
        words = [binary, flash.absolute(), console.absolute() if console else "-"]
        words += [terminals[0].absolute(), *([profile.absolute()] if profile else [])]
        try:
            yield words, binary.parent
        finally:
            for name in terminals:
                name.unlink(missing_ok=True)
