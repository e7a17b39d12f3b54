# SPDX-License-Identifier: Apache-2.0
"""Runs the functions of a bare-metal image in Unicorn, and prices what they executed."""

import bisect
import ctypes
import functools
import struct
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import unicorn
from elftools.elf.elffile import ELFFile
from unicorn import arm_const as arm
from unicorn import riscv_const as riscv
from unicorn.unicorn_py3.unicorn import uclib

from ntru.native import cbuild
from scripts.emulators import model

FLASH_SIZE = 1 << 20
RETURN = 0x80  # below the image
CONSTANTS = FLASH_SIZE - 0x10000
RAM = 0x2000_0000
BUFFERS = RAM + 0x40000
STACK_SIZE = 0x20000
STACK_TOP = BUFFERS + 0x20000 + STACK_SIZE
PAINT = 0xC5
MAX_BLOCKS = 1 << 31  # a call that runs more straight runs of instructions is taken to hang
OTHER = "other"  # the stage outside all others

_STAGES = 8
_EVERYWHERE = range(1 << 32)
_CPUS = {"cortex-m0": arm.UC_CPU_ARM_CORTEX_M0, "cortex-m4": arm.UC_CPU_ARM_CORTEX_M4}


class _Convention(NamedTuple):
    """How a function is called, in Unicorn's numbers for the registers."""

    arguments: tuple[int, ...]
    preserved: tuple[int, ...]
    stack: int
    link: int
    counter: int
    thumb: int  # the low bit of an address that is jumped to


_ARM = _Convention(
    tuple(getattr(arm, f"UC_ARM_REG_R{number}") for number in range(4)),
    tuple(getattr(arm, f"UC_ARM_REG_R{number}") for number in range(4, 12)),
    arm.UC_ARM_REG_SP,
    arm.UC_ARM_REG_LR,
    arm.UC_ARM_REG_PC,
    1,
)
_RISCV = _Convention(
    tuple(getattr(riscv, f"UC_RISCV_REG_A{number}") for number in range(8)),
    tuple(getattr(riscv, f"UC_RISCV_REG_S{number}") for number in range(12)),
    riscv.UC_RISCV_REG_SP,
    riscv.UC_RISCV_REG_RA,
    riscv.UC_RISCV_REG_PC,
    0,
)


class Fault(Exception):
    """The code did what a real core, or its caller, would not survive."""


class _Block(ctypes.Structure):
    _fields_ = (
        ("address", ctypes.c_uint32),
        ("size", ctypes.c_uint32),
        ("runs", ctypes.c_uint32 * _STAGES),
        ("fell_through", ctypes.c_uint32 * _STAGES),
        ("split", ctypes.c_uint32 * _STAGES),
    )


class _Tracer(ctypes.Structure):
    _fields_ = (
        ("digest", ctypes.c_uint64),
        ("flash_reads", ctypes.c_uint64),
        ("executed", ctypes.c_uint64),
        ("misaligned", ctypes.c_uint32),
        ("last", ctypes.c_uint32),
        ("used", ctypes.c_uint32),
        ("depth", ctypes.c_uint32),
        ("frames", ctypes.c_uint32 * 2 * 32),
        ("limit", ctypes.c_uint64),
        ("stop", ctypes.c_void_p),
        ("read_register", ctypes.c_void_p),
        ("write_register", ctypes.c_void_p),
        ("link_register", ctypes.c_int),
        ("status_register", ctypes.c_int),
        ("marks", ctypes.c_uint8 * (FLASH_SIZE // 2)),
        ("slots", ctypes.c_uint16 * (FLASH_SIZE // 2)),
        ("blocks", _Block * 32768),
    )


@dataclass(frozen=True)
class Cost:
    """Of one call, from its first instruction to its return."""

    by_function: Counter[str]
    instructions: int
    flash_accesses: int  # 32-bit instruction fetches, and data reads
    stack_bytes: int
    trace: int  # a digest of the instructions executed and the flash addresses read, in order
    by_stage: Counter[str]

    @property
    def cycles(self) -> int:
        return self.by_function.total()

    def cycles_with(self, wait_states: int) -> int:
        """From flash with no cache and no prefetch, which is the worst case."""
        return self.cycles + wait_states * self.flash_accesses


@functools.cache
def _hooks() -> ctypes.CDLL:
    source = Path(__file__).with_name("tracer.c")
    flags = ("-O2", "-fPIC", "-shared")
    return ctypes.CDLL(str(cbuild.build("tracer.so", [source], cbuild.Options(), flags)))


class Machine:
    """An api.Target.

    With `trace`, Cost.trace covers every instruction, which is slower. Without `strict`, misaligned
    accesses to the stack and to variables are not charged, which is ten times faster. A `forgiving`
    core neither faults on them nor charges any. `stages` names functions for Cost.by_stage: a
    cycle counts for the innermost of them that has not yet returned.
    """

    def __init__(
        self,
        image: Path,
        core: str = "cortex-m0",
        *,
        trace: bool = False,
        strict: bool = True,
        forgiving: bool = False,
        stages: Mapping[str, Collection[str]] | None = None,
        max_blocks: int = MAX_BLOCKS,
    ) -> None:
        self.core = core
        self._forgiving = forgiving
        self.symbols: dict[str, int] = {}
        if core == model.RV32:
            self._convention = _RISCV
            self._uc = unicorn.Uc(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32)
        else:
            self._convention = _ARM
            self._uc = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
            self._uc.ctl_set_cpu_model(_CPUS["cortex-m4" if forgiving else core])
        self._uc.mem_map(0, FLASH_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self._uc.mem_map(RAM, STACK_TOP - RAM, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        self._load(image)
        # Unicorn's own timeout is a thread that polls, and takes as long as the emulation.
        self._tracer = _Tracer(
            limit=max_blocks,
            stop=ctypes.cast(uclib.uc_emu_stop, ctypes.c_void_p),
            read_register=ctypes.cast(uclib.uc_reg_read, ctypes.c_void_p),
            write_register=ctypes.cast(uclib.uc_reg_write, ctypes.c_void_p),
            link_register=self._convention.link,
            status_register=arm.UC_ARM_REG_CPSR if core == "cortex-m4" else 0,
        )
        self._mark(stages or {})
        self._hook(unicorn.UC_HOOK_BLOCK, "on_block")
        buffers = range(BUFFERS, STACK_TOP - STACK_SIZE)
        for watched in (_EVERYWHERE,) if strict else (range(FLASH_SIZE), buffers):
            self._hook(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, "on_access", watched)
        if trace:
            self._hook(unicorn.UC_HOOK_CODE, "on_instruction")
        self._entry_sp = STACK_TOP
        self.release()

    def _load(self, image: Path) -> None:
        functions = {}
        with image.open("rb") as file:
            elf = ELFFile(file)
            for segment in elf.iter_segments("PT_LOAD"):
                self._uc.mem_write(segment["p_vaddr"], segment.data())
            for symbol in elf.get_section_by_name(".symtab").iter_symbols():  # type: ignore[union-attr]
                self.symbols[symbol.name] = symbol["st_value"]
                if symbol["st_info"]["type"] == "STT_FUNC":
                    functions[symbol["st_value"] & ~1] = symbol.name.partition(".")[0]
        self._starts = sorted(functions)
        self._names = [functions[start] for start in self._starts]

    def _mark(self, stages: Mapping[str, Collection[str]]) -> None:
        self._stages = [OTHER, *stages]
        if len(self._stages) > _STAGES:
            raise ValueError(f"there can be at most {_STAGES - 1} stages")
        for number, functions in enumerate(stages.values(), 1):
            for start, name in zip(self._starts, self._names, strict=True):
                if name in functions:
                    self._tracer.marks[start // 2] = number

    def _hook(self, kind: int, name: str, watched: range = _EVERYWHERE) -> None:
        """Unicorn's own binding takes only Python callbacks."""
        callback = ctypes.cast(_hooks()[name], ctypes.c_void_p)
        addresses = ctypes.c_uint64(watched[0]), ctypes.c_uint64(watched[-1])
        handle, tracer = ctypes.byref(ctypes.c_size_t()), ctypes.byref(self._tracer)
        if uclib.uc_hook_add(self._uc._uch, handle, kind, callback, tracer, *addresses):
            raise Fault(f"cannot install {name}")

    def put(self, data: bytes, *, aligned: bool = False, constant: bool = False) -> int:
        address = (self._free[constant] + 7) // 8 * 8 + (not aligned)
        self._free[constant] = address + len(data)
        self.write(address, data)
        return address

    def write(self, address: int, data: bytes) -> None:
        self._uc.mem_write(address, data)

    def get(self, address: int, length: int) -> bytes:
        return bytes(self._uc.mem_read(address, length))

    def release(self) -> None:
        self._free = {False: BUFFERS, True: CONSTANTS}

    def call(self, function: str, *arguments: int) -> int:
        return ctypes.c_int32(self.call_pointer(function, *arguments)).value

    def call_pointer(self, function: str, *arguments: int) -> int:
        uc, tracer, convention = self._uc, self._tracer, self._convention
        ctypes.memset(ctypes.byref(tracer), 0, _Tracer.limit.offset)

        further = arguments[len(convention.arguments) :]
        stacked = struct.pack(f"<{len(further)}I", *further)
        self._entry_sp = (STACK_TOP - len(stacked)) // 8 * 8
        self.write(STACK_TOP - STACK_SIZE, bytes([PAINT]) * STACK_SIZE)
        self.write(self._entry_sp, stacked)
        kept = {register: 0x0BAD_0000 + register for register in convention.preserved}
        kept[convention.stack] = self._entry_sp
        for register, value in (*kept.items(), *zip(convention.arguments, arguments, strict=False)):
            uc.reg_write(register, value)
        uc.reg_write(convention.link, RETURN | convention.thumb)
        try:
            uc.emu_start(self.symbols[function] | convention.thumb, RETURN)
        except unicorn.UcError as error:
            where = self._function_at(tracer.blocks[tracer.last].address)
            raise Fault(f"{error} in {where}") from error
        if uc.reg_read(convention.counter) != RETURN:
            raise Fault(f"{function} did not return")
        if any(uc.reg_read(register) != value for register, value in kept.items()):
            raise Fault(f"{function} changed a register that belongs to its caller")
        if tracer.misaligned and self.core != "cortex-m4" and not self._forgiving:
            raise Fault(f"{function} made a misaligned access")
        return int(uc.reg_read(convention.arguments[0]))

    def stack(self) -> bytes:
        """The stack that the last call used, as it left it; the deepest byte first."""
        painted = self.get(STACK_TOP - STACK_SIZE, self._entry_sp - STACK_TOP + STACK_SIZE)
        used = len(painted.lstrip(bytes([PAINT])))
        return painted[len(painted) - (used + 3) // 4 * 4 :]

    def cost(self) -> Cost:
        """What the last call cost."""
        tracer = self._tracer
        by_function: Counter[str] = Counter()
        by_stage: Counter[str] = Counter()
        instructions = fetches = 0
        for block in tracer.blocks[1 : tracer.used + 1]:
            address, end = block.address, block.address + block.size
            price = model.price(self.get(address, block.size), self.core)
            counts = block.runs, block.fell_through, block.split
            for stage, runs, fell, split in zip(self._stages, *counts, strict=False):
                if runs == 0:
                    continue
                cycles = (runs - fell) * price.if_taken + fell * price.if_not_taken
                cycles += 0 if self._forgiving else split
                by_function[self._function_at(address)] += cycles
                by_stage[stage] += cycles
                instructions += runs * price.instructions
                # After falling through within a word, the next block has its first half fetched.
                fetches += runs * ((end + 3) // 4 - address // 4) - fell * (end % 4 != 0)
        accesses = fetches + tracer.flash_reads
        return Cost(by_function, instructions, accesses, len(self.stack()), tracer.digest, by_stage)

    def _function_at(self, address: int) -> str:
        return str(self._names[bisect.bisect_right(self._starts, address) - 1])
