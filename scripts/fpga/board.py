# SPDX-License-Identifier: Apache-2.0
"""The simulated board, for tests and benchmarks: build an image, flash it, and use its console."""

import os
import select
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from subprocess import Popen
from tempfile import TemporaryDirectory

from scripts import process
from scripts.emulators import sample_build
from scripts.emulators.processes import wait_for
from scripts.emulators.sample_build import Failed
from scripts.env import riscv, zephyr
from scripts.fpga import flash, layout, simulator

#: Seconds of the host's, for any one line. A simulated second takes about a minute.
PATIENCE = 900


def build(application: str | Path, *settings: str) -> Path:
    """A sample's name or any path, with these lines of Kconfig. Returns the build's folder."""
    env = zephyr.require(emulator=False).env | riscv.require()
    options = [f"-DCONFIG_{line}" for line in settings]
    return sample_build.build(application, layout.NAME, env, options).parent


def write(file: Path, *items: Path) -> None:
    for item in items:
        flash.to_file(flash.piece(item), file)


class Board:
    def __init__(self, child: Popen[bytes], console: FileIO) -> None:
        self._child, self._console, self._unread = child, console, ""

    def type(self, line: str) -> None:
        self._console.write(f"{line}\r".encode())

    def expect(self, *endings: str) -> str:
        """What the console prints from here on, up to and with the first of these."""
        deadline = time.monotonic() + PATIENCE
        while not (found := [each for each in endings if each in self._unread]):
            if self._child.poll() is not None or time.monotonic() > deadline:
                raise Failed(f"the simulator did not print {endings}:\n{self._unread}")
            if select.select([self._console], [], [], 1)[0]:
                with suppress(OSError):  # It has ended.
                    self._unread += self._console.read(4096).decode(errors="replace")
        end = min(self._unread.index(each) + len(each) for each in found)
        text, self._unread = self._unread[:end], self._unread[end:]
        return text


@contextmanager
def powered(file: Path, link: Path | None = None, profile: Path | None = None) -> Iterator[Board]:
    """Runs from the flash `file`. Leaving the block cuts the power."""
    with TemporaryDirectory() as scratch:
        console = Path(scratch, "console")
        with (
            simulator.command(file, console, link, profile) as (command, folder),
            process.started(command, cwd=folder) as child,
        ):
            wait_for("the simulator", lambda: console.exists() or child.poll() is not None)
            with FileIO(os.open(console, os.O_RDWR | os.O_NOCTTY), "r+") as terminal:
                yield Board(child, terminal)
