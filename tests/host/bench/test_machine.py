# SPDX-License-Identifier: Apache-2.0
"""The cycle model and its emulator, on instruction sequences whose cost is known."""

import subprocess

import pytest

from scripts.emulators import firmware, model
from scripts.emulators.machine import Fault, Machine

RETURN = 3  # bx lr


@pytest.fixture
def assemble(tmp_path):
    """Each keyword is a function. The first starts on a word boundary."""

    def make(core="cortex-m0", options=None, **functions):
        text = ".syntax unified\n.thumb\n.balign 4\n"
        for name, body in functions.items():
            text += f".global {name}\n.type {name}, %function\n{name}: {body}\n"
        command = ["arm-none-eabi-gcc", f"-mcpu={core}", "-nostdlib", f"-T{firmware.LAYOUT}"]
        command += ["-Wl,-e,0", "-x", "assembler", "-", "-o", tmp_path / "image.elf"]
        subprocess.run(command, input=text, text=True, check=True)
        return Machine(tmp_path / "image.elf", core, **(options or {}))

    return make


def cost(machine, *arguments):
    """Of f(a word-aligned buffer, 0, ...)."""
    machine.call("f", *(arguments or (machine.put(bytes(64), aligned=True), 0)))
    return machine.cost()


M0 = {
    "nop": 1,
    "movs r2, #1; adds r2, r1; lsls r2, #3; eors r2, r1; rev r2, r2; uxth r2, r2; mov ip, r2": 7,
    "muls r2, r1": 1,
    "ldr r2, [r0]": 2,
    "ldrb r2, [r0]; ldrh r2, [r0]; ldrsb r2, [r0, r1]; ldrsh r2, [r0, r1]": 8,
    "str r2, [r0]; strb r2, [r0]; strh r2, [r0, r1]": 6,
    "ldr r2, =0x12345678": 2,
    "ldm r0!, {r1}": 2,
    "ldm r0!, {r1-r3}": 4,
    "stm r0!, {r1-r7}": 8,
    "push {r4-r7}; pop {r4-r7}": 10,
    "b 1f; nop; 1:": 3,
    "b 1f; 1:": 3,
    "cmp r1, #0; beq 1f; nop; 1:": 1 + 3,
    "cmp r1, #0; bne 1f; nop; 1:": 1 + 1 + 1,
    "movs r2, #100; 1: subs r2, #1; bne 1b": 1 + 100 + 99 * 3 + 1,
    "adr r2, 1f; mov pc, r2; .balign 4; 1:": 1 + 3,
    "mrs r2, primask; dmb": 8,
    ".rept 1500; adds r2, #1; .endr": 1500,  # more than Unicorn puts in one block
}

M4 = {
    "smlad r2, r1, r1, r2; sadd16 r2, r2, r1; umull r2, r3, r1, r1": 3,
    "mla r2, r1, r1, r2; udiv r2, r0, r0": 2 + 7,
    "ldr r2, [r0]; ldr r3, [r0, #4]": 2 + 1,
    "ldr r2, [r0]; ldr r3, [r0, r2]": 2 + 2,
    "str r2, [r0, #4]; nop; str r2, [r0, r1]": 1 + 1 + 2,
    "ldrd r2, r3, [r0]; ldm r0, {r1-r3}": 3 + 4,
    "cbz r1, 1f; nop; 1: cbnz r1, 2f; nop; 2:": 3 + 1 + 1,
    "ldr r2, [r0, #2]": 2 + 1,
    "ldr r2, [r0, #1]": 2 + 2,
    "ldrh r2, [r0, #1]; nop; str r2, [r0, #3]": 2 + 1 + 1 + 1 + 2,
}


@pytest.mark.parametrize(
    ("core", "code", "cycles"),
    [("cortex-m0", *case) for case in M0.items()] + [("cortex-m4", *case) for case in M4.items()],
)
def test_instructions_cost_what_the_table_says(assemble, core, code, cycles):
    for strict in (True, False):
        machine = assemble(core, {"strict": strict}, f=f"{code}; bx lr")
        assert cost(machine).cycles == cycles + RETURN


@pytest.mark.parametrize(("call", "cycles"), [("bl g", 4), ("ldr r2, =g; blx r2", 2 + 3)])
def test_calls_and_returns(assemble, call, cycles):
    spent = cost(assemble(f=f"push {{r4, lr}}; {call}; pop {{r4, pc}}", g="nop; bx lr"))
    assert spent.by_function == {"f": (1 + 2) + cycles + (4 + 2), "g": 1 + RETURN}


def test_each_call_is_counted_afresh(assemble):
    machine = assemble(f="1: subs r0, #1; bne 1b; bx lr")
    runs = [cost(machine, turns) for turns in (5, 1, 5)]
    assert [(run.cycles, run.instructions) for run in runs] == [(21, 11), (5, 3), (21, 11)]


@pytest.mark.parametrize(
    ("code", "accesses"),
    [
        ("nop; nop; nop; bx lr", 2),
        ("nop; nop; nop; nop; bx lr", 3),
        ("ldr r2, [r0]; bx lr", 1),
        ("ldr r2, =0x12345678; bx lr", 1 + 1),
        ("adr r2, 1f; ldm r2!, {r0, r1}; bx lr; .balign 4; 1: .word 0, 0", 2 + 2),
        ("b 1f; 1: nop; bx lr", 2),
        ("b 1f; nop; nop; 1: nop; bx lr", 1 + 2),
        # Three turns fetch two words and then one each; the last falls through within a word.
        ("movs r2, #3; 1: subs r2, #1; bne 1b; bx lr", 2 + 2 + 2),
    ],
)
def test_wait_states_fall_on_fetched_words_and_flash_reads(assemble, code, accesses):
    for strict in (True, False):
        spent = cost(assemble(options={"strict": strict}, f=code))
        assert [spent.cycles_with(n) - spent.cycles for n in (0, 1, 3)] == [
            0,
            accesses,
            3 * accesses,
        ]


@pytest.mark.parametrize(
    ("code", "used"),
    [
        ("nop", 0),
        ("push {r4-r7}; pop {r4-r7}", 16),
        ("sub sp, #400; str r1, [sp]; add sp, #400", 400),
        ("sub sp, #8; mov r2, sp; strb r1, [r2, #3]; add sp, #8", 8),
    ],
)
def test_painting_finds_the_deepest_word(assemble, code, used):
    machine = assemble(f=f"{code}; bx lr", deep="sub sp, #500; str r0, [sp]; add sp, #500; bx lr")
    machine.call("deep", 0)
    assert cost(machine).stack_bytes == used


def test_arguments_on_the_stack_arrive_and_are_the_callers(assemble):
    machine = assemble(f="ldr r0, [sp, #4]; bx lr")
    assert machine.call("f", 1, 2, 3, 4, 5, 6) == 6
    assert machine.cost().stack_bytes == 0


def test_a_helper_counts_for_the_stage_that_called_it(assemble):
    machine = assemble(
        options={"stages": {"outer": ["a"], "inner": ["b"], "tail": ["c"]}},
        f="push {lr}; bl a; bl h; movs r0, #3; bl c; pop {pc}",
        a="push {lr}; bl h; bl b; bl h; pop {pc}",
        b="b h",
        c="subs r0, #1; bne c; b b",
        h="nop; bx lr",
    )
    helper = 1 + RETURN
    assert cost(machine).by_stage == {
        "other": 2 + 3 * 4 + 1 + 5 + helper,
        "outer": 2 + 3 * 4 + 5 + 2 * helper,
        "inner": 2 * (3 + helper),
        "tail": 3 + (3 + 3 + 1) + 3,
    }


@pytest.mark.parametrize("access", ["streq r1, [r0]", "ldreq r2, =0x12345678"])
def test_an_access_in_an_it_block_leaves_later_code_unconditional(assemble, access):
    code = f"cmp r1, #0; it eq; {access}; movs r0, #1; b 1f; 1: adds r0, #1; adds r0, #1; bx lr"
    for strict in (True, False):
        machine = assemble("cortex-m4", {"strict": strict}, f=code)
        assert machine.call("f", machine.put(bytes(4), aligned=True), 0) == 3


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("adds r0, #2; ldr r0, [r0]; bx lr", "in f|misaligned"),
        ("movs r4, #0; bx lr", "belongs to its caller"),
        ("str r0, [r1]; bx lr", "in f"),
        ("1: b 1b", "did not return"),
    ],
)
def test_what_a_real_core_would_not_survive_is_a_fault(assemble, code, complaint):
    for strict in (True, False):
        with pytest.raises(Fault, match=complaint):
            cost(assemble(options={"strict": strict, "max_blocks": 1000}, f=code))


def test_a_forgiving_core_runs_a_misaligned_load(assemble):
    machine = assemble(options={"forgiving": True}, f="ldr r0, [r0]; bx lr")
    assert machine.call("f", machine.put(b"\1\2\3\4")) == 0x04030201
    assert machine.cost().cycles == 2 + RETURN


def test_half_an_instruction_has_no_price():
    with pytest.raises(ValueError, match="not whole"):
        model.price(bytes.fromhex("00f0"))
