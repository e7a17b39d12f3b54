# SPDX-License-Identifier: Apache-2.0
"""What is measured of the engine, and the targets that it must meet."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypedDict

from bench.accel import operations, synthesis, verilate
from bench.accel.operations import SETS, Job
from bench.accel.report import Target
from bench.accel.testbench import IDLE, STREAMS, Register, Testbench
from scripts.emulators.rtl_design import Design, ToolFailed
from scripts.env import ROOT

FILE = Path(__file__).with_name("results.json")
ANSWERS = ROOT / "tests/core/sves/known_answers"


class Published(NamedTuple):
    encrypt: int
    decrypt: int
    luts: int


#: Fritzmann et al.'s design, wholly in hardware.
PUBLISHED = {
    "ees401ep1": Published(3423, 5430, 29119),
    "ees541ep1": Published(2409, 5116, 36990),
    "ees761ep1": Published(2799, 6606, 52208),
    "ees1499ep1": Published(4715, 12212, 98774),
}
#: Its target is in cycles alone.
LARGEST = "ees1499ep1"

RINGS = {name: Design(SETS[name].n, SETS[name].n, engine=True) for name in PUBLISHED}
#: These serve every set.
SMALL, BOARD = UNIVERSAL = Design(8, 1499, engine=True), Design(32, 1499, engine=True)

ARTIX_7_35T = synthesis.Area(luts=20800, flip_flops=41600, block_rams=50)


class Cycles(TypedDict):
    #: From the last input to DONE.
    encrypt: int
    decrypt: int
    #: From START to the last output, with both streams and no pause.
    encrypt_streamed: int
    decrypt_streamed: int


class Build(TypedDict):
    luts: int
    flip_flops: int
    block_rams: float
    longest_path_ps: int
    #: By set.
    cycles: dict[str, Cycles]


class Results(TypedDict):
    tools: list[str]
    #: By the name of the design.
    builds: dict[str, Build]


def _timed(bench: Testbench, job: Job, out: bytes) -> tuple[int, int]:
    bench.wait(IDLE)
    start = bench.counters.cycles
    if operations.run(bench, job, STREAMS) != operations.success(job, out):
        raise ToolFailed(f"{bench.design} gave a wrong result")
    streamed = bench.counters.cycles - start
    return bench.read(Register.CYCLES), streamed


def cycles(design: Design, name: str) -> Cycles:
    """For the longest message of the known answers, which must come out right."""
    set_, answers = SETS[name], json.loads((ANSWERS / f"{name}.json").read_text())
    case = max(answers["cases"], key=lambda case: len(case["message"]))
    public, private = (bytes.fromhex(answers["key"][k]) for k in ("public_blob", "private_blob"))
    message, salt, ciphertext = map(
        bytes.fromhex, (case["message"], case["b"][-1], case["ciphertext"])
    )
    with Testbench(design) as bench:
        _timed(bench, operations.loading(set_, private), b"")
        encrypt = _timed(bench, operations.encryption(set_, public, message, salt), ciphertext)
        decrypt = _timed(bench, operations.decryption(set_, ciphertext), message)
    return Cycles(
        encrypt=encrypt[0],
        decrypt=decrypt[0],
        encrypt_streamed=encrypt[1],
        decrypt_streamed=decrypt[1],
    )


def build(design: Design, names: list[str]) -> Build:
    print(f"Measuring M = {design.m}, N_MAX = {design.n_max}", flush=True)
    area = synthesis.area(design)
    return Build(
        luts=area.luts,
        flip_flops=area.flip_flops,
        block_rams=area.block_rams,
        longest_path_ps=synthesis.longest_path(design),
        cycles={name: cycles(design, name) for name in names},
    )


def measure() -> Results:
    builds = {str(design): build(design, [name]) for name, design in RINGS.items()}
    builds |= {str(design): build(design, list(SETS)) for design in UNIVERSAL}
    return Results(builds=builds, tools=[verilate.version(), synthesis.version("yosys")])


def load() -> Results:
    results: Results = json.loads(FILE.read_text())
    return results


def targets(found: Results) -> Iterator[Target]:
    for name, theirs in PUBLISHED.items():
        ours = found["builds"][str(RINGS[name])]
        yield f"{name}, cycles to encrypt", ours["cycles"][name]["encrypt"], theirs.encrypt - 1
        yield f"{name}, cycles to decrypt", ours["cycles"][name]["decrypt"], theirs.decrypt - 1
        if name != LARGEST:
            yield f"{name}, LUTs", ours["luts"], theirs.luts
    small = found["builds"][str(SMALL)]
    yield "M = 8 in an Artix-7 35T, LUTs", small["luts"], ARTIX_7_35T.luts
    yield "M = 8 in an Artix-7 35T, flip-flops", small["flip_flops"], ARTIX_7_35T.flip_flops
    yield "M = 8 in an Artix-7 35T, block RAMs", small["block_rams"], ARTIX_7_35T.block_rams
