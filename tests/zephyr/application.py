# SPDX-License-Identifier: Apache-2.0
"""An application of someone else's, outside this repository."""

import re
import time
from dataclasses import dataclass
from pathlib import Path

from scripts import process
from scripts.env import ROOT

TIMEOUT = 280

CMAKE = """cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(theirs C)
target_sources(app PRIVATE main.c)
"""

EMPTY = "int main(void) { return 0; }\n"


def readme_example():
    """The README's block of C that makes a key, and the lines of its output."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / "README.md").read_text(), re.M | re.S)
    index = ["ntru_keygen" in text for _, text in blocks].index(True)
    return blocks[index][1], blocks[index + 1][1].splitlines()


@dataclass(frozen=True)
class Application:
    folder: Path

    @classmethod
    def write(cls, folder, main, *settings):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "CMakeLists.txt").write_text(CMAKE)
        (folder / "main.c").write_text(main)
        (folder / "prj.conf").write_text("".join(f"CONFIG_{line}\n" for line in settings))
        return cls(folder)

    def output(self, name):
        return self.folder / "build" / name

    def try_build(self, board, *options, env=None, west=("west",)):
        command = [*west, "build", "--pristine", f"--board={board}", *options]
        return process.run(command, TIMEOUT, env, self.folder, capture=True)

    def build(self, board, *options, **where):
        result = self.try_build(board, *options, **where)
        assert result.ok, result.output
        assert ": warning: " not in result.output, result.output

    def expect_on_nrf52840(self, lines):
        """Run the image in Renode until its console has shown these lines."""
        console, log = self.output("console.txt"), self.output("renode.log")
        script = (
            f"$elf=@{self.output('zephyr/zephyr.elf')};"
            f"include @{ROOT / 'boards/ntru/ntru_nrf52840dk/support/board.resc'};"
            f"uart0 CreateFileBackend @{console} true; start"
        )
        command = ["renode", "--disable-xwt", "--port", "-2", "-e", script]
        deadline = time.monotonic() + 120
        with log.open("wb") as output, process.started(command, output=output) as renode:
            while not console.exists() or console.read_text().splitlines()[1:] != lines:
                assert renode.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
