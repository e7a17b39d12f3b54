# SPDX-License-Identifier: Apache-2.0
"""What Thumb instructions cost, in cycles, from memory with no wait states.

The Cortex-M0 prices are those of its Technical Reference Manual, with the single-cycle multiplier.
The Cortex-M4's pipeline makes its prices depend on context, so they are an approximation: a taken
branch refills in 2 cycles, and a load overlaps only with a load or store just before it.
RV32IMC has no one pipeline, so each of its instructions counts as 1.
"""

import functools
import re
from dataclasses import dataclass

import capstone
from capstone import arm_const as arm

CORES = ("cortex-m0", "cortex-m4")
RV32 = "rv32imc"

_MULTIPLE = {
    *(arm.ARM_INS_LDM, arm.ARM_INS_LDMDB, arm.ARM_INS_STM, arm.ARM_INS_STMDB),
    *(arm.ARM_INS_PUSH, arm.ARM_INS_POP),
}
_BRANCHES = {arm.ARM_INS_B, arm.ARM_INS_BX, arm.ARM_INS_BLX, arm.ARM_INS_CBZ, arm.ARM_INS_CBNZ}
_M0_SYSTEM = {arm.ARM_INS_MRS, arm.ARM_INS_MSR, arm.ARM_INS_DMB, arm.ARM_INS_DSB, arm.ARM_INS_ISB}
_M4_SPECIAL = {
    arm.ARM_INS_LDRD: 3,
    arm.ARM_INS_STRD: 3,
    arm.ARM_INS_MLA: 2,
    arm.ARM_INS_MLS: 2,
    arm.ARM_INS_UDIV: 7,  # 2 to 12
    arm.ARM_INS_SDIV: 7,
    arm.ARM_INS_TBB: 2,
    arm.ARM_INS_TBH: 2,
}
_REFILL = 2


@dataclass(frozen=True)
class Price:
    """Of straight-line code, by whether its last instruction jumps."""

    instructions: int
    if_taken: int
    if_not_taken: int


@functools.cache
def _decoder() -> capstone.Cs:
    decoder = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
    decoder.detail = True
    return decoder


def _writes_pc(instruction: capstone.CsInsn) -> bool:
    if instruction.id in _BRANCHES or instruction.id in (arm.ARM_INS_TBB, arm.ARM_INS_TBH):
        return True
    if instruction.id in (arm.ARM_INS_POP, arm.ARM_INS_LDM):
        return "pc}" in instruction.op_str
    return instruction.id == arm.ARM_INS_BL or str(instruction.op_str).startswith("pc,")


def _is_conditional(instruction: capstone.CsInsn) -> bool:
    always = instruction.cc in (arm.ARM_CC_AL, arm.ARM_CC_INVALID)
    return not always or instruction.id in (arm.ARM_INS_CBZ, arm.ARM_INS_CBNZ)


def _is_single_transfer(instruction: capstone.CsInsn) -> bool:
    return instruction.insn_name().startswith(("ldr", "str")) and instruction.id not in _M4_SPECIAL


def _registers(instruction: capstone.CsInsn) -> int:
    return str(instruction.op_str).partition("{")[2].count(",") + 1


def _m0(instruction: capstone.CsInsn) -> tuple[int, int]:
    """The cycles, and how many more it takes when it jumps."""
    if instruction.id in _MULTIPLE:
        return 1 + _registers(instruction), 3
    if instruction.id == arm.ARM_INS_BL:
        return 1, 3
    if instruction.id in _M0_SYSTEM:
        return 4, 0
    if instruction.id in (arm.ARM_INS_WFI, arm.ARM_INS_WFE):
        return 2, 0
    return 2 if _is_single_transfer(instruction) else 1, _REFILL


def _m4(instruction: capstone.CsInsn, before: capstone.CsInsn | None) -> tuple[int, int]:
    if instruction.id in _MULTIPLE:
        return 1 + _registers(instruction), _REFILL
    if not _is_single_transfer(instruction):
        return _M4_SPECIAL.get(instruction.id, 1), _REFILL
    address = str(instruction.op_str).partition("[")[2]
    if instruction.insn_name().startswith("str"):
        return (1 if re.match(r"\w+(, #-?\w+)?\]", address) else 2), _REFILL
    if before is None or not _is_single_transfer(before):
        return 2, _REFILL
    loaded = before.op_str.partition(",")[0] if before.insn_name().startswith("ldr") else None
    return (2 if loaded in re.findall(r"\w+", address) else 1), _REFILL


def _rv32(code: bytes) -> Price:
    count = at = 0
    while at < len(code):
        at += 4 if code[at] & 3 == 3 else 2
        count += 1
    return Price(count, count, count)


@functools.cache
def price(code: bytes, core: str = "cortex-m0") -> Price:
    """Price one instruction, or several of which only the last can jump."""
    if core == RV32:
        return _rv32(code)
    instructions = list(_decoder().disasm(code, 0))
    if not instructions or sum(instruction.size for instruction in instructions) != len(code):
        raise ValueError(f"{code.hex()} is not whole Thumb instructions")
    cycles = jump = 0
    for before, instruction in zip([None, *instructions], instructions, strict=False):
        base, jump = _m0(instruction) if core == "cortex-m0" else _m4(instruction, before)
        cycles += base
    last = instructions[-1]
    taken = cycles + jump * _writes_pc(last)
    return Price(len(instructions), taken, cycles if _is_conditional(last) else taken)
