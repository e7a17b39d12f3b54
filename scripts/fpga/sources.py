# SPDX-License-Identifier: Apache-2.0
"""The system's Verilog: what LiteX generates, the processor, and the accelerator."""

import shutil
from pathlib import Path

from scripts.emulators import rtl_design
from scripts.env import ROOT, debian, litex
from scripts.fpga import layout

HERE = Path(__file__).parent


def generated() -> Path:
    """A folder with LiteX's Verilog, the processor's, the pins and csr.json."""

    def make(folder: Path) -> None:
        debian.require("gcc-riscv64-unknown-elf")
        env = litex.require() | {"PYTHONPATH": str(ROOT)}
        rtl_design.tool(["python", "-m", "scripts.fpga.gateware"], folder, env)

    inputs = [litex.PINS, HERE / "layout.py", *sorted((HERE / "gateware").glob("*.*"))]
    return rtl_design.cached(f"{layout.NAME}-generated", inputs, [], make)


def files() -> list[Path]:
    """All that synthesis reads. The simulator reads the same."""
    made = generated()
    return [*sorted(made.glob("*.v")), *sorted(made.glob("*.init")), *rtl_design.sources()]


def copy(paths: list[Path], folder: Path) -> list[str]:
    """Returns the names of the Verilog files. The tools cannot take every path."""
    copies = [Path(shutil.copy(path, folder)) for path in paths]
    return [each.name for each in copies if each.suffix == ".v"]
