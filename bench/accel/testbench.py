# SPDX-License-Identifier: Apache-2.0
"""The verilated accelerator, driven over its buses as drivers/ntru_accel/registers.h describes."""

import ctypes
import functools
from collections.abc import Sequence
from enum import IntEnum, IntFlag
from pathlib import Path
from typing import Self

from bench.accel import verilate
from bench.accel.products import Product
from scripts.emulators.rtl_design import Design, sources


class Register(IntEnum):
    MAGIC = 0x00
    ID = 0x04
    CTRL = 0x08
    STATUS = 0x0C
    IRQ_ENABLE = 0x10
    CYCLES = 0x14
    RESULT = 0x18
    KEY = 0x1C
    N = 0x20
    WEIGHT1 = 0x24
    WEIGHT2 = 0x28
    WEIGHT3 = 0x2C
    DATA = 0x1000


class Unit(IntEnum):
    """Of ntru_accel_plus: where each takes its command, and gives its verdict."""

    HASH = 0x40
    BINARY = 0x48

    @property
    def data(self) -> int:
        return self + 4


class Ctrl(IntFlag):
    START = 1 << 0
    ABORT = 1 << 1
    STREAM_IN = 1 << 2
    STREAM_OUT = 1 << 3
    LIFT = 1 << 4


class Status(IntFlag):
    BUSY = 1 << 0
    DONE = 1 << 1
    ERROR = 1 << 2
    BAD_VALUE = 1 << 8
    BAD_POSITION = 1 << 9
    BAD_ORDER = 1 << 10


LITE = Ctrl(0)
STREAMS = Ctrl.STREAM_IN | Ctrl.STREAM_OUT
OKAY, SLVERR = 0, 2

# As in buses.cpp.
AW, W, AR, STREAM_IN, B, R, STREAM_OUT, TIME, IDLE, IRQ = range(10)
QUEUE = 4096
WORD = (1 << 32) - 1

#: Cycles after which a wait has failed. The slowest product takes 4.2 million.
PATIENCE = 5_000_000


class BusError(Exception):
    """The design hung, refused an access or broke a rule of AXI."""


class Counters(ctypes.Structure):
    _fields_ = tuple(
        (name, ctypes.c_uint64)
        for name in (
            *("cycles", "signature", "withdrawn", "combinational"),
            *("irq", "busy", "rdata", "tdata"),
        )
    )


@functools.cache
def _library(design: Design) -> ctypes.CDLL:
    harness = Path(__file__).with_name("buses.cpp")
    library = verilate.library(f"model-{design}", design.top, sources(), design.parameters, harness)
    library.bench_open.restype = library.bench_state.restype = ctypes.c_void_p
    library.bench_counters.restype = ctypes.POINTER(Counters)
    return library


class Testbench:
    """A design that has been powered up and reset, and has wiped itself."""

    __test__ = False

    def __init__(self, design: Design, seed: int = 1) -> None:
        self.design = design
        self._c = _library(design)
        self._bench = ctypes.c_void_p(self._c.bench_open(seed))
        self._buffer = (ctypes.c_uint64 * QUEUE)()
        self.counters: Counters = self._c.bench_counters(self._bench).contents
        self.reset()
        self.wait(IDLE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        faults = self.counters.withdrawn, self.counters.combinational
        self._c.bench_close(self._bench)
        if any(faults):
            raise BusError("{} transfers withdrawn, {} outputs without a clock".format(*faults))

    def reset(self) -> None:
        self._c.bench_reset(self._bench)

    def stall(self, percent: int) -> None:
        """From now on, each master pauses in this share of the cycles."""
        self._c.bench_stall(self._bench, percent)

    def tick(self, cycles: int) -> None:
        self._c.bench_run(self._bench, TIME, 0, cycles)

    def wait(self, what: int, count: int = 0) -> None:
        """Run until the channel `what` holds `count` transfers, or until IDLE or IRQ."""
        if not self._c.bench_run(self._bench, what, count, PATIENCE):
            raise BusError(f"{self.design} hung")

    def push(self, channel: int, transfers: Sequence[int]) -> None:
        self._buffer[: len(transfers)] = list(transfers)
        self._c.bench_push(self._bench, channel, self._buffer, len(transfers))

    def pop(self, channel: int) -> list[int]:
        return self._buffer[: self._c.bench_pop(self._bench, channel, self._buffer)]

    def state(self) -> bytes:
        """Comparable only with another state of this testbench."""
        size = ctypes.c_uint()
        address = self._c.bench_state(self._bench, ctypes.byref(size))
        return ctypes.string_at(address, size.value)

    def post(self, address: int, words: Sequence[int], strobes: int = 0xF) -> None:
        """Queue writes to consecutive words. Those past the end of DATA start over."""
        self.push(AW, [address & 0x1000 | (address + 4 * i) & 0xFFF for i in range(len(words))])
        self.push(W, [strobes << 32 | word for word in words])

    def try_write(self, address: int, *words: int, strobes: int = 0xF) -> set[int]:
        """The responses that came."""
        self.post(address, words, strobes)
        self.wait(B, len(words))
        return {transfer >> 32 for transfer in self.pop(B)}

    def try_read(self, address: int, count: int = 1) -> list[tuple[int, int]]:
        """Each response, and its data."""
        self.push(AR, range(address, address + 4 * count, 4))
        self.wait(R, count)
        return [divmod(transfer, WORD + 1) for transfer in self.pop(R)]

    def write(self, address: int, *words: int) -> None:
        if self.try_write(address, *words) != {OKAY}:
            raise BusError(f"a write to {address:#x} was refused")

    def read_words(self, address: int, count: int) -> list[int]:
        responses, words = zip(*self.try_read(address, count), strict=True)
        if set(responses) != {OKAY}:
            raise BusError(f"a read of {address:#x} was refused")
        return list(words)

    def read(self, address: int) -> int:
        return self.read_words(address, 1)[0]

    def start(self, product: Product, mode: Ctrl = LITE) -> None:
        self.wait(IDLE)
        self.write(Register.IRQ_ENABLE, Status.DONE | Status.ERROR)
        self.write(Register.N, product.n, *product.weights)
        self.write(Register.CTRL, Ctrl.START | mode | (Ctrl.LIFT if product.lift else 0))

    def send(self, words: Sequence[int], mode: Ctrl = LITE) -> None:
        if Ctrl.STREAM_IN in mode:
            self.push(STREAM_IN, words)
            self.wait(STREAM_IN)
        else:
            self.write(Register.DATA, *words)

    def receive(self, count: int, mode: Ctrl = LITE) -> list[int]:
        self.wait(IRQ)
        if Ctrl.STREAM_OUT not in mode:
            return self.read_words(Register.DATA, count)
        self.wait(STREAM_OUT, count)
        transfers = self.pop(STREAM_OUT)
        if [transfer >> 32 for transfer in transfers] != [0] * (count - 1) + [1]:
            raise BusError("tlast is not on the last word alone")
        return [transfer & WORD for transfer in transfers]

    def multiply(self, product: Product, mode: Ctrl = LITE) -> list[int]:
        """The words of the result."""
        self.start(product, mode)
        self.send(product.words(), mode)
        return self.receive((product.n + 1) // 2, mode)
