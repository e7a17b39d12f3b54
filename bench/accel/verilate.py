# SPDX-License-Identifier: Apache-2.0
"""Verilog and a C++ harness, as a library that Python can call."""

import ctypes
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

from scripts.emulators.rtl_design import cached, tool
from scripts.env import debian

# Flat, so that all state is in one object; and with that state random until it is reset.
OPTIONS = ("--cc", "--flatten", "--prefix", "Vtop", "--x-initial", "unique", "--x-assign", "unique")


@functools.cache
def _compiler() -> list[str]:
    debian.require(*debian.VERILATOR)
    include = Path(tool(["verilator", "--getenv", "VERILATOR_ROOT"]).strip()) / "include"
    return ["c++", "-std=c++17", "-fPIC", "-isystem", str(include)]


@functools.cache
def version() -> str:
    _compiler()
    return " ".join(tool(["verilator", "--version"]).split()[:2])


def _compile(folder: Path, files: Sequence[str | Path], *flags: str | Path) -> None:
    # As one unit: most of the time goes into Verilator's headers.
    (folder / "all.cpp").write_text("".join(f'#include "{file}"\n' for file in files))
    tool([*_compiler(), "all.cpp", *flags], folder)


def _runtime() -> Path:
    def make(folder: Path) -> None:
        _compile(folder, ["verilated.cpp", "verilated_threads.cpp"], "-c")

    return cached("runtime", [Path(__file__)], [version()], make) / "all.o"


def library(
    name: str, top: str, files: Sequence[Path], parameters: Mapping[str, int], harness: Path
) -> ctypes.CDLL:
    """`harness` finds the module `top` as the class Vtop."""
    settings = ["--top-module", top, *(f"-G{key}={value}" for key, value in parameters.items())]

    def make(folder: Path) -> None:
        tool(["verilator", *OPTIONS, *settings, "--Mdir", folder, *files])
        units = [*sorted(folder.glob("Vtop*.cpp")), harness]
        _compile(folder, units, "-O1", "-I.", "-shared", _runtime(), "-pthread", "-o", "model.so")

    folder = cached(name, [*files, harness, Path(__file__)], [version(), *settings], make)
    return ctypes.CDLL(str(folder / "model.so"))
