# SPDX-License-Identifier: Apache-2.0
"""Debian's GCC for RISC-V, as the toolchain that Zephyr calls cross-compile."""

import os
import re
import shlex
import shutil
from pathlib import Path

from scripts.env import ROOT, cache, debian

PREFIX = "riscv64-unknown-elf-"

# GCC 12 finds its 32-bit libgcc only by the exact name, such as rv32im. Zephyr adds the two
# extensions that version 2.2 of the instruction set still counts as part of the base. Zephyr
# brings the C library, but searches the disk for one unless there is a sysroot. An image that
# runs from RAM has writable code, of which the linker in Zephyr's SDK does not warn either.
WRAPPER = """#!/bin/sh
for word; do
    shift
    case $word in -march=*) word=$(echo "$word" | sed 's/_zicsr//; s/_zifencei//') ;; esac
    set -- "$@" "$word"
done
exec {compiler} -misa-spec=2.2 --sysroot={folder} -Wl,--no-warn-rwx-segments "$@"
"""


def is_needed(board: str, base: Path) -> bool:
    """For a board of ours or of the Zephyr in `base`, unless the user has chosen a toolchain."""
    if os.environ.get("ZEPHYR_TOOLCHAIN_VARIANT") or board.startswith("native_"):
        return False
    name = re.split("[/@]", board)[0]
    arches = {}
    for file in (ROOT if name.startswith("ntru_") else base).glob(f"boards/**/{name}*.yaml"):
        facts = dict(re.findall(r"(?m)^(identifier|arch): *(\S+)", file.read_text("utf-8")))
        if re.split("[/@]", facts.get("identifier", ""))[0] == name:
            arches[facts["identifier"]] = facts.get("arch")
    # A board may have cores of both kinds.
    return arches[board] == "riscv" if board in arches else set(arches.values()) == {"riscv"}


def require() -> dict[str, str]:
    """Install it. Returns the variables that make Zephyr use it."""
    debian.require("gcc-riscv64-unknown-elf")
    tools = Path(shutil.which(f"{PREFIX}ld") or "").parent
    folder = cache.folder() / "riscv"
    with cache.locked("riscv"):
        folder.mkdir(exist_ok=True)
        for tool in tools.glob(f"{PREFIX}*"):
            ours = folder / tool.name
            if tool.name.removeprefix(PREFIX) in ("gcc", "g++"):
                words = {"compiler": shlex.quote(str(tool)), "folder": shlex.quote(str(folder))}
                if not cache.holds(ours, text := WRAPPER.format(**words)):
                    ours.write_text(text)
                    ours.chmod(0o755)
            elif not ours.is_symlink():
                ours.symlink_to(tool)
    return {"ZEPHYR_TOOLCHAIN_VARIANT": "cross-compile", "CROSS_COMPILE": str(folder / PREFIX)}
