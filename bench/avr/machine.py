# SPDX-License-Identifier: Apache-2.0
"""Calls the functions of an ATmega1284 image in simavr, and reports what they cost."""

import ctypes
import functools
import weakref
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile

from ntru.native import cbuild
from scripts.emulators.machine import PAINT, Fault
from scripts.env import debian

FLASH_SIZE = 0x20000
RAM = 0x100
RAM_END = RAM + 0x4000
MAX_CYCLES = 1 << 31  # a call that takes more is taken to hang

_DATA = 0x80_0000  # where the linker puts RAM's address 0
_RETURN = FLASH_SIZE - 2
_SP = 0x5D
_PRESERVED = (*range(2, 18), 28, 29)


class DoesNotFit(Fault):
    """Variables, buffers and stack need more than the 16 KB."""


class _Simulator(ctypes.Structure):
    _fields_ = (
        ("avr", ctypes.c_void_p),
        ("flash", ctypes.c_void_p),
        ("data", ctypes.c_void_p),
        ("tape", ctypes.c_char_p),
        ("tape_left", ctypes.c_int64),
        ("trace", ctypes.c_uint64),
        ("pc", ctypes.c_uint32),
        ("lowest_sp", ctypes.c_uint32),
        ("cycles", ctypes.c_uint32 * (FLASH_SIZE // 2)),
    )


@dataclass(frozen=True)
class Cost:
    """Of one call, from its first instruction to its return."""

    by_function: Counter[str]
    stack_bytes: int
    trace: int  # a digest of the branches taken, in order

    @property
    def cycles(self) -> int:
        return self.by_function.total()


@functools.cache
def _library() -> ctypes.CDLL:
    debian.require(*debian.AVR)
    source = Path(__file__).with_name("simulator.c")
    flags = ("-O2", "-fPIC", "-shared")
    path = cbuild.build("simulator.so", [source], cbuild.Options(), flags, ["-lsimavr"])
    library = ctypes.CDLL(str(path))
    library.simulator_open.restype = library.simulator_run.restype = ctypes.c_bool
    return library


class Machine:
    """An api.Target. The image has run its start-up code, and stands before main().

    Buffers follow the variables in RAM, constant or not: an AVR's pointers do not reach its flash.
    """

    def __init__(self, image: Path, max_cycles: int = MAX_CYCLES) -> None:
        self.symbols: dict[str, int] = {}
        self._max_cycles = max_cycles
        self._simulator = _Simulator()
        if not _library().simulator_open(ctypes.byref(self._simulator)):
            raise Fault("this simavr has no ATmega1284")
        weakref.finalize(self, _library().simulator_close, ctypes.byref(self._simulator))
        self._load(image)
        #: The bytes of RAM that variables and constants take.
        self.static_bytes = self.symbols["_end"] - RAM
        self.release()
        if not self._run(0, self.symbols["main"]):
            raise Fault("the start-up code did not reach main")

    def _load(self, image: Path) -> None:
        functions = {0: "__vectors"}
        with image.open("rb") as file:
            elf = ELFFile(file)
            for segment in elf.iter_segments("PT_LOAD"):
                if segment["p_paddr"] < FLASH_SIZE:
                    data = segment.data()
                    ctypes.memmove(self._simulator.flash + segment["p_paddr"], data, len(data))
            for symbol in elf.get_section_by_name(".symtab").iter_symbols():  # type: ignore[union-attr]
                self.symbols[symbol.name] = symbol["st_value"] % _DATA
                if symbol["st_size"] > 0 and symbol["st_value"] < FLASH_SIZE:
                    functions[symbol["st_value"]] = symbol.name.partition(".")[0]
        starts = sorted(functions)
        ends = [*starts[1:], self.symbols["_etext"]]
        self._functions = [(functions[a], a, b) for a, b in zip(starts, ends, strict=True)]

    def _run(self, start: int, until: int) -> bool:
        self._simulator.pc = start
        ctypes.memset(self._simulator.cycles, 0, ctypes.sizeof(self._simulator.cycles))
        limit = ctypes.c_uint64(self._max_cycles)
        return bool(_library().simulator_run(ctypes.byref(self._simulator), until, limit))

    def feed(self, random: bytes) -> None:
        """Set the bytes that the harness's random source gives."""
        self._simulator.tape, self._simulator.tape_left = random, len(random)

    def random_left(self) -> int:
        return max(int(self._simulator.tape_left), 0)

    def put(self, data: bytes, *, aligned: bool = False, constant: bool = False) -> int:
        address = self._free
        if address + len(data) > RAM_END:
            raise DoesNotFit(f"variables and buffers take {address + len(data) - RAM:,} bytes")
        self._free += len(data)
        self.write(address, data)
        return address

    def write(self, address: int, data: bytes) -> None:
        ctypes.memmove(self._simulator.data + address, data, len(data))

    def get(self, address: int, length: int) -> bytes:
        return ctypes.string_at(self._simulator.data + address, length)

    def release(self) -> None:
        self._free = RAM + self.static_bytes

    def call(self, function: str, *arguments: int) -> int:
        return ctypes.c_int16(self.call_pointer(function, *arguments)).value

    def call_pointer(self, function: str, *arguments: int) -> int:
        """Takes up to nine arguments, each of 16 bits or fewer."""
        registers = bytearray(range(0x80, 0xA0))
        registers[1] = 0
        for number, value in enumerate(arguments):
            registers[24 - 2 * number : 26 - 2 * number] = (value & 0xFFFF).to_bytes(2, "little")
        self.write(0, bytes(registers))
        self.write(self._free, bytes([PAINT]) * (RAM_END - self._free))
        self.write(RAM_END - 2, (_RETURN // 2).to_bytes(2, "big"))
        self.write(_SP, (RAM_END - 3).to_bytes(2, "little"))

        returned = self._run(self.symbols[function], _RETURN)
        if self._simulator.lowest_sp + 1 < self._free:
            raise DoesNotFit(f"the stack of {function} ran into its buffers")
        if not returned:
            pc = self._simulator.pc
            where = next((name for name, _, end in self._functions if pc < end), "no function")
            raise Fault(f"{function} did not return: it stopped in {where}")
        after = self.get(0, 32)
        if any(after[number] != registers[number] for number in (1, *_PRESERVED)):
            raise Fault(f"{function} changed a register that belongs to its caller")
        return int.from_bytes(after[24:26], "little")

    def stack(self) -> bytes:
        """The stack that the last call used, as it left it; the deepest byte first."""
        deepest = self._simulator.lowest_sp + 1
        return self.get(deepest, RAM_END - deepest)

    def cost(self) -> Cost:
        """What the last call cost."""
        by_function: Counter[str] = Counter()
        for name, start, end in self._functions:
            by_function[name] += sum(self._simulator.cycles[start // 2 : end // 2])
        return Cost(+by_function, len(self.stack()), self._simulator.trace)
