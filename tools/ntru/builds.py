# SPDX-License-Identifier: Apache-2.0
"""What a finished Zephyr build says of itself: its settings, and its partitions."""

import functools
import re
from pathlib import Path
from typing import NamedTuple

from ntru import dts, inputs

_FILE_MAX = 32 * inputs.MB


class Partition(NamedTuple):
    #: Within its flash.
    offset: int
    size: int
    #: For a programmer. None if the flash is not mapped.
    address: int | None


def _text(path: Path) -> str:
    return inputs.text(inputs.read(path, _FILE_MAX))


class Build:
    """The image that west built in `folder`. Of a sysbuild's images it is the application.

    Its methods raise OSError or ValueError.
    """

    def __init__(self, folder: Path) -> None:
        if (domains := folder / "domains.yaml").is_file():
            folder /= re.findall(r"(?m)^default: *(\S*)|\Z", _text(domains))[0]
        self.folder = folder
        self._source = folder / "zephyr" / "zephyr.dts"
        if not self._source.is_file():
            raise ValueError(f"{folder} is not a Zephyr build folder: it has no zephyr/zephyr.dts")
        config = _text(folder / "zephyr" / ".config")
        #: Kconfig's values, by names without CONFIG_. A symbol that is off is not among them.
        self.settings: dict[str, str] = dict(re.findall(r'(?m)^CONFIG_(\w+)="?(.*?)"?\r?$', config))

    @functools.cached_property
    def tree(self) -> dts.DT:
        text = _text(self._source)
        try:
            return dts.parse(text)
        except ValueError as error:
            raise ValueError(f"{self._source}: {error}") from None

    def partition(self, label: str) -> Partition | None:
        """By its node's label."""
        if (node := self.tree.label2node.get(label)) is None:
            return None
        try:
            memory, offset, size = dts.place(node)
            # Some chips map their main flash through a controller, which only Kconfig knows.
            base = self.settings.get("FLASH_BASE_ADDRESS")
            is_main = memory is dts.chosen(self.tree, "zephyr,flash")
            start = int(base, 0) if base and is_main else dts.address(memory)
            if not is_main and "zephyr,sim-flash" in dts.compatibles(memory.parent):
                start = None  # It is an array in RAM, whatever its reg says.
        except dts.DTError as error:
            raise ValueError(f"{self._source}: {error}") from None
        return Partition(offset, size, None if start is None else start + offset)
