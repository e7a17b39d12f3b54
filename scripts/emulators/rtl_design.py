# SPDX-License-Identifier: Apache-2.0
"""The RTL's sources and parameters, and a cache for what the tools make of them."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from scripts import process
from scripts.env import ROOT, cache

RTL = ROOT / "drivers/ntru_accel/rtl"
TOP = "ntru_accel"
BUILD = ROOT / "build/rtl"
TIMEOUT = 3600


class ToolFailed(Exception):
    pass


class Design(NamedTuple):
    m: int
    n_max: int
    engine: bool = False
    #: With the units for SHA-256 and GF(2).
    plus: bool = False

    def __str__(self) -> str:
        return f"m{self.m}-n{self.n_max}" + "-engine" * self.engine + "-plus" * self.plus

    @property
    def top(self) -> str:
        return f"{TOP}_plus" if self.plus else TOP

    @property
    def parameters(self) -> dict[str, int]:
        return {"M": self.m, "N_MAX": self.n_max, **({"ENGINE": 1} if self.engine else {})}


def sources() -> list[Path]:
    return sorted(RTL.glob("*.v"))


def tool(
    command: process.Command, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> str:
    """What `command` prints."""
    result = process.run(command, TIMEOUT, env, cwd, capture=True)
    if not result.ok:
        ending = "timed out" if result.status is None else "failed"
        raise ToolFailed(f"{command[0]} {ending}:\n{result.output[-4000:]}")
    return result.output


def cached(
    name: str, files: Iterable[Path], settings: Sequence[str], make: Callable[[Path], None]
) -> Path:
    """The folder `name`, which `make` fills afresh unless the files and settings are as before."""
    digest = hashlib.sha256(repr(([file.read_bytes() for file in files], settings)).encode())
    folder = BUILD / name
    with cache.exclusive(BUILD / f"{name}.lock", f"building {name}"):
        if not cache.holds(folder / "digest", digest.hexdigest()):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            (folder / "digest").write_text(digest.hexdigest())
    return folder
