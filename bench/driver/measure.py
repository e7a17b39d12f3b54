# SPDX-License-Identifier: Apache-2.0
"""Runs the firmware against the RTL in Renode, and prices what the CPU executed."""

import gzip
import re
import struct
import tempfile
from dataclasses import dataclass
from pathlib import Path

from scripts import process
from scripts.emulators import board_source, power_model, renode_trace
from scripts.env import ROOT, say

BOARD = ROOT / "boards/ntru/ntru_arty_a7"
OPERATIONS = ("keygen", "encrypt", "decrypt")
NO_UNITS = ("-DCONFIG_NTRU_ACCEL_HASH=n", "-DCONFIG_NTRU_ACCEL_BINARY=n")
PRODUCTS_ONLY = ("-DCONFIG_NTRU_ACCEL_ENGINE=n", *NO_UNITS)
MODES = {
    "interrupt": PRODUCTS_ONLY,
    "polled": (*PRODUCTS_ONLY, "-DCONFIG_NTRU_ACCEL_INTERRUPT=n"),
    "dma": (*PRODUCTS_ONLY, f"-DEXTRA_DTC_OVERLAY_FILE={BOARD / 'dma.overlay'}"),
    "engine": NO_UNITS,
    "units": (),
}
TIMEOUT = 900

#: Cycles to enter an exception and to return from it, which no instruction of the trace pays for.
EXCEPTION_CYCLES = 32
#: The core's 15 vectors and the board's 16, behind the first stack pointer.
VECTORS = struct.Struct("<4x31I")

SETUP = """\
logLevel 3
$elf=@zephyr.elf
$lanes={lanes}
include @project/boards/ntru/ntru_arty_a7/support/board.resc
emulation SetGlobalAdvanceImmediately true
emulation SetGlobalQuantum "0.005"
sysbus.uart0 CreateFileBackend $CWD/uart.log true
emulation RunFor "0.005"
"""

STEP = """\
sysbus.accel HandshakeClocks 0
sysbus.accel Accesses 0
sysbus.cpu CreateExecutionTracing "tracer" $CWD/trace-{index}.gz PC true true
emulation RunFor "1"
sysbus.cpu DisableExecutionTracing
sysbus.accel HandshakeClocks
sysbus.accel Accesses
"""


class Failed(Exception):
    """The message is for the user."""


@dataclass(frozen=True)
class Cost:
    """Of one operation."""

    #: Every instruction, the kernel's and the driver's too, by the Cortex-M0 model.
    cpu: int
    #: The part of that from the driver's entry to its return.
    driver: int
    #: Clocks in which the thread slept, waiting for the RTL.
    asleep: int
    #: Clocks that the RTL took to answer on AXI4-Lite.
    handshakes: int
    #: To the accelerator or to its DMA controller.
    accesses: int
    #: What SysTick counted in Renode, where an instruction takes one clock and an access none.
    emulated: int

    def cycles(self, wait_states: int) -> int:
        return self.cpu + self.asleep + self.handshakes + wait_states * self.accesses

    def microjoules(self, wait_states: int) -> float:
        """The CPU runs throughout, and the accelerator is active while the driver has it."""
        power = power_model.load(BOARD.name)
        nodes = board_source.read(BOARD / f"{BOARD.name}.dts").node_iter()
        engine = next(node for node in nodes if "active-microwatt" in node.props)
        microwatt: int = engine.props["active-microwatt"].to_num()
        cycles = self.cycles(wait_states)
        active = cycles - self.cpu + self.driver
        return 1e6 * power.run_joules(cycles) + microwatt * active / power.clock_frequency


@dataclass(frozen=True)
class Pair:
    software: Cost
    accelerated: Cost


def run(env: dict[str, str], set_name: str, mode: str, lanes: int) -> dict[str, Pair]:
    """The costs by operation. Raises Failed, also if the two ways differ in their output."""
    build = _build(env, set_name, mode)
    with tempfile.TemporaryDirectory(prefix="ntru-bench-") as name:
        folder = Path(name)
        (folder / "project").symlink_to(ROOT)
        (folder / "zephyr.elf").symlink_to(build / "zephyr.elf")
        steps = (STEP.format(index=index) for index in range(2 * len(OPERATIONS)))
        (folder / "bench.resc").write_text(SETUP.format(lanes=lanes) + "".join(steps))
        command = ["renode", "--disable-xwt", "--console", "--plain"]
        command += ["-e", "include @bench.resc", "-e", "quit"]
        output = process.run(command, TIMEOUT, env, folder, capture=True).output
        log = folder / "uart.log"
        printed = log.read_text() if log.exists() else ""

        counts = [int(each, 16) for each in re.findall(r"^(0x\w{16})\s*$", output, re.MULTILINE)]
        lines = [list(map(int, line.split())) for line in re.findall(r"step: (.*)", printed)]
        if len(lines) != 2 * len(OPERATIONS) or len(counts) != 2 * len(lines):
            raise Failed(f"Renode did not finish:\n{output[-2000:]}\n{printed}")
        *_, products, by_dma, whole, binary, blocks = lines[-1]
        units = mode == "units"
        expected = (products if mode == "dma" else 0, units or mode == "engine", units, units)
        if products == 0 or (by_dma, whole > 0, binary > 0, blocks > 0) != expected:
            raise Failed(f"the data did not move as the mode {mode} says:\n{printed}")

        costs = []
        image = renode_trace.Image(folder / "zephyr.elf")
        for index, (length, checksum, emulated, asleep, products, *_) in enumerate(lines):
            if length <= 0 or [length, checksum] != lines[index ^ 1][:2]:
                raise Failed(f"an operation failed, or gave other bytes than software:\n{printed}")
            trace = folder / f"trace-{index}.gz"
            cpu = image.cycles_of_call("measured", trace)
            cpu += EXCEPTION_CYCLES * _exceptions(build, trace)
            # The products of one operation all cost the same.
            count = products - lines[index - 1][4] if index else 0
            driver = count and count * image.cycles_of_call("ntru_accel_engine_product", trace)
            if index and (count := lines[index][7] - lines[index - 1][7]):
                driver += count * image.cycles_of_call("ntru_accel_binary_product", trace)
            if index and lines[index][6] > lines[index - 1][6]:
                driver = image.cycles_of_call("ntru_accel_engine_operation", trace)
            handshakes, accesses = counts[2 * index : 2 * index + 2]
            costs.append(Cost(cpu, driver, asleep, handshakes, accesses, emulated))
    return {name: Pair(*costs[2 * i : 2 * i + 2]) for i, name in enumerate(OPERATIONS)}


def _build(env: dict[str, str], set_name: str, mode: str) -> Path:
    say(f"Measuring {set_name}, {mode}")
    folder = ROOT / "build" / "bench-driver" / f"{set_name}-{mode}"
    command = ["west", "build", "--pristine=auto", f"--board={BOARD.name}", f"--build-dir={folder}"]
    command += [str(Path(__file__).with_name("firmware")), "--"]
    command += [f"-DCONFIG_NTRU_SET_{set_name.upper()}=y", *MODES[mode]]
    result = process.run(command, TIMEOUT, env, ROOT, capture=True)
    if not result.ok:
        raise Failed(f"the build in {folder} failed:\n{result.output[-2000:]}")
    return folder / "zephyr"


def _exceptions(build: Path, trace: Path) -> int:
    handlers = {vector & ~1 for vector in VECTORS.unpack_from((build / "zephyr.bin").read_bytes())}
    records = gzip.decompress(trace.read_bytes())[len(renode_trace.HEADER) :]
    return sum(address in handlers for (address,) in renode_trace.RECORD.iter_unpack(records))
