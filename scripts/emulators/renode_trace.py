# SPDX-License-Identifier: Apache-2.0
"""Prices Renode's trace of a Cortex-M0 with the benchmark's cycle model."""

import gzip
import itertools
import struct
from collections import Counter
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from scripts.emulators import model

#: The signature, version 4, addresses of 4 bytes, and no opcodes.
HEADER = b"ReTrace\x04\x04\x00"
#: An address, and the zero that says that nothing more is told of that instruction.
RECORD = struct.Struct("<Ix")


class Image:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            elf = ELFFile(file)
            self._segments = [
                (segment["p_vaddr"], segment.data()) for segment in elf.iter_segments("PT_LOAD")
            ]
            self._functions = {
                symbol.name: symbol["st_value"] & ~1
                for section in elf.iter_sections()
                if isinstance(section, SymbolTableSection)
                for symbol in section.iter_symbols()
                if symbol["st_info"]["type"] == "STT_FUNC"
            }

    def _instruction(self, address: int) -> bytes:
        for start, data in self._segments:
            if 0 <= (at := address - start) < len(data):
                return bytes(data[at : at + (4 if data[at + 1] >= 0xE8 else 2)])
        raise ValueError(f"the image has no code at {address:#x}")

    def cycles_of_call(self, function: str, trace: Path) -> int:
        """From the first entry to `function` until it returns, with any interrupt's handler."""
        data = gzip.decompress(trace.read_bytes())
        if not data.startswith(HEADER) or (len(data) - len(HEADER)) % RECORD.size:
            raise ValueError(f"{trace.name} is not a binary trace of addresses")
        addresses = [address for (address,) in RECORD.iter_unpack(data[len(HEADER) :])]
        try:
            first = addresses.index(self._functions[function], 1)
            caller = addresses[first - 1]
            last = addresses.index(caller + len(self._instruction(caller)), first)
        except (KeyError, ValueError) as error:
            raise ValueError(f"{trace.name} holds no whole call of {function}") from error

        cycles = 0
        steps = Counter(itertools.pairwise(addresses[first : last + 1]))
        for (address, following), count in steps.items():
            code = self._instruction(address)
            price = model.price(code)
            jumped = following != address + len(code)
            cycles += count * (price.if_taken if jumped else price.if_not_taken)
        return cycles
