# SPDX-License-Identifier: Apache-2.0
"""Bare-metal images of the core, compiled as Zephyr compiles it by default."""

import dataclasses
import functools
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from ntru.native import cbuild
from scripts.emulators import api, model
from scripts.env import debian

#: What Kconfig turns on by itself on a Cortex-M0 or M4.
CORTEX_M = ("ASM", "SECRET_ADDRESSES")

PROFILES = ("fast", "small")

GCC = "arm-none-eabi-gcc"
RISCV_GCC = "riscv64-unknown-elf-gcc"
CLANG = "clang-19"

LAYOUT = Path(__file__).with_name("firmware.ld")
BARE = Path(__file__).with_name("bare")


def options(*sets: str, profile: str = "fast", variant: str = "constant-time") -> cbuild.Options:
    """The default build for a Cortex-M with these sets; with none, all of them."""
    chosen = cbuild.Options(profile=profile, variant=variant, extra=CORTEX_M)
    return dataclasses.replace(chosen, sets=sets) if sets else chosen


@functools.cache
def _gcc_library(core: str, name: str) -> Path:
    command = [GCC, f"-mcpu={core}", "-mthumb", f"-print-file-name={name}"]
    return Path(subprocess.check_output(command, text=True).strip()).resolve()


def _link_rv32(
    files: Sequence[Path], functions: Iterable[str], choices: cbuild.Options, flags: Sequence[str]
) -> Path:
    debian.require("gcc-riscv64-unknown-elf")
    compile_flags = ["-march=rv32imc", "-mabi=ilp32", "-ffreestanding", f"-I{BARE}"]
    compile_flags += ["-ffunction-sections", "-fdata-sections", *flags]
    link_flags = ["-nostdlib", "-lgcc", f"-T{LAYOUT}", "-Wl,--gc-sections,-e,0"]
    link_flags += [f"-Wl,--require-defined={name}" for name in functions]
    files = [*files, BARE / "string.c"]
    return cbuild.build("image.elf", files, choices, compile_flags, link_flags, RISCV_GCC)


def link(
    core: str,
    files: Sequence[Path],
    functions: Iterable[str],
    choices: cbuild.Options,
    flags: Sequence[str] = ("-Os",),
    compiler: str = GCC,
) -> Path:
    """An image that holds `functions` and what they need, and nothing else."""
    if core == model.RV32:
        return _link_rv32(files, functions, choices, flags)
    compile_flags = [f"-mcpu={core}", "-mthumb", "-ffunction-sections", "-fdata-sections", *flags]
    link_flags = [f"-T{LAYOUT}", "-Wl,--gc-sections,-e,0"]
    if compiler == GCC:
        link_flags = ["--specs=nano.specs", "-nostartfiles", *link_flags]
        link_flags += [f"-Wl,--require-defined={name}" for name in functions]
    else:  # Clang brings no libraries for these cores, so it borrows GCC's.
        libc, libgcc = (_gcc_library(core, name) for name in ("libc_nano.a", "libgcc.a"))
        newlib = next(folder for folder in libc.parents if (folder / "include").is_dir())
        compile_flags += ["--target=arm-none-eabi", "-mfloat-abi=soft", "-fshort-enums"]
        compile_flags += [f"--sysroot={newlib}"]
        link_flags += ["-fuse-ld=lld", "-nostdlib", str(libc), str(libgcc)]
        link_flags += [f"-Wl,--undefined={name}" for name in functions]
    return cbuild.build("image.elf", files, choices, compile_flags, link_flags, compiler)


def build(
    core: str,
    choices: cbuild.Options,
    optimise: str = "-Os",
    functions: Iterable[str] = api.FUNCTIONS,
    compiler: str = GCC,
) -> Path:
    """The core with the harness of api.py. `optimise` may be several flags."""
    files = [api.HARNESS, *cbuild.sources()]
    return link(core, files, functions, choices, optimise.split(), compiler)


def flash_bytes(image: Path) -> int:
    """Code, constants and the first values of variables, the C library's share included."""
    with image.open("rb") as file:
        return sum(
            section["sh_size"]
            for section in ELFFile(file).iter_sections()
            if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_type"] != "SHT_NOBITS"
        )
