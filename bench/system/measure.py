# SPDX-License-Identifier: Apache-2.0
"""One image of firmware/ in the simulator: what it counts, and where its cycles go."""

import bisect
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

from scripts.emulators.sample_build import Failed
from scripts.fpga import board

FIRMWARE = Path(__file__).with_name("firmware")
STEPS = ("keygen", "encrypt", "decrypt", "hello", "welcome")


class Step(NamedTuple):
    #: Its length and checksum.
    output: tuple[int, int]
    cycles: int
    instructions: int
    #: Cycles by function.
    profile: Counter[str]


def _by_function(elf: Path, sections: list[str]) -> list[Counter[str]]:
    with elf.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()  # type: ignore
        starts = sorted((s["st_value"], s.name) for s in symbols if s["st_info"].type == "STT_FUNC")
    profiles = [Counter[str]() for _ in sections]
    for profile, section in zip(profiles, sections, strict=True):
        for address, clocks in (map(int, word.split(":")) for word in section.split()):
            place = bisect.bisect(starts, address, key=lambda start: start[0])
            profile[starts[max(place - 1, 0)][1]] += clocks
    return profiles


def run(*settings: str) -> dict[str, Step]:
    """With these lines of Kconfig."""
    build = board.build(FIRMWARE, *settings)
    with tempfile.TemporaryDirectory() as scratch:
        flash, profile = Path(scratch, "flash"), Path(scratch, "profile")
        board.write(flash, build)
        with board.powered(flash, profile=profile) as running:
            text = running.expect("the end")
        # Every other section lies between two steps.
        sections = profile.read_text().splitlines()[1::2]
    lines = re.findall(r"step: (\w+) (\d+) (\d+) (\d+) (\d+)", text)
    if tuple(line[0] for line in lines) != STEPS:
        raise Failed(f"a step failed with {' '.join(settings)}:\n{text}")
    profiles = _by_function(build / "zephyr" / "zephyr.elf", sections)
    return {
        name: Step((int(length), int(checksum)), int(cycles), int(instructions), profile)
        for (name, length, checksum, cycles, instructions), profile in zip(
            lines, profiles, strict=True
        )
    }
