# SPDX-License-Identifier: Apache-2.0
"""Builds a sample for an emulator, in a folder that the next run finds again."""

import fcntl
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from scripts import process
from scripts.env import ROOT, say

TIMEOUT = 900


class Failed(Exception):
    """A build or an emulation did not work. The message says how, with the log that shows it."""


def build(sample: str | Path, board: str, env: dict[str, str], options: Sequence[str] = ()) -> Path:
    """Return the folder that holds zephyr.elf. `sample` is a name, or any application's path."""
    source = ROOT / "samples" / sample
    options = [f"-DBOARD={board}", *options]
    # CMake cannot move a build to another Zephyr or toolchain, so each has its own folder.
    tools = f"{env['ZEPHYR_BASE']} {env['ZEPHYR_TOOLCHAIN_VARIANT']} {ROOT} {options}"
    folder = ROOT / "build" / "demo" / hashlib.sha256(tools.encode()).hexdigest()[:8] / source.name
    folder.mkdir(parents=True, exist_ok=True)
    commands: list[process.Command] = [["cmake", "--build", folder]]

    say(f"Building {os.path.relpath(source, ROOT)} for {board}")
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "build.ninja").exists():
            commands.insert(0, ["cmake", "-GNinja", "-S", source, "-B", folder, *options])
        for command in commands:
            result = process.run(command, TIMEOUT, env, capture=True)
            if not result.ok:
                how = "timed out" if result.status is None else "failed"
                raise Failed(f"the build in {folder} {how}:\n{tail(result.output)}")
    return folder / "zephyr"


def tail(text: str) -> str:
    return "\n".join(text.splitlines()[-25:])
