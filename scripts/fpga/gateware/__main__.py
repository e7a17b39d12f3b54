# SPDX-License-Identifier: Apache-2.0
"""Writes the system's Verilog, its pins and csr.json into the working directory."""

import logging
import shutil
import subprocess
from pathlib import Path

from litex.soc.integration import export
from litex.soc.integration.common import get_mem_data

from scripts.fpga import layout
from scripts.fpga.gateware.soc import System

TOOLS = "riscv64-unknown-elf-"


def boot_rom(soc: System) -> list[int]:
    uart = soc.csr.regions["uart"].origin
    symbols = {
        "IMAGE": soc.bus.regions["spiflash"].origin + layout.IMAGE_OFFSET,
        "RAM": layout.RAM_ADDRESS,
        "RAM_SIZE": layout.RAM_SIZE,
        "CONSOLE": uart,
    }
    flags = ["-march=rv32i_zifencei", "-mabi=ilp32", "-nostdlib", "-Wl,-Ttext=0"]
    flags += [f"-D{name}={value:#x}" for name, value in symbols.items()]
    source = Path(__file__).with_name("boot.S")
    subprocess.run([f"{TOOLS}gcc", *flags, source, "-o", "boot.elf"], check=True)
    subprocess.run([f"{TOOLS}objcopy", "-Obinary", "boot.elf", "boot.bin"], check=True)
    return list(get_mem_data("boot.bin", endianness="little"))


def main() -> None:
    logging.disable(logging.INFO)
    soc = System()
    soc.finalize()
    soc.init_rom("rom", boot_rom(soc), auto_size=False)
    Path("csr.json").write_text(
        export.get_csr_json(soc.csr.regions, soc.constants, soc.bus.regions)
    )
    # A block for each signal, so that a simulator sees no loops between blocks.
    soc.build(build_dir=".", build_name=layout.NAME, run=False, regular_comb=False)
    for source, *_ in soc.platform.sources:
        if Path(source).resolve().parent != Path.cwd():
            shutil.copy(source, ".")
    for script in (f"build_{layout.NAME}.sh", f"{layout.NAME}.ys"):
        Path(script).unlink()


if __name__ == "__main__":
    main()
