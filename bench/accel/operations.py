# SPDX-License-Identifier: Apache-2.0
"""Whole operations on the verilated engine; see docs/internals/accelerator-engine.md."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from bench.accel.testbench import IDLE, IRQ, LITE, Ctrl, Register, Status, Testbench
from scripts.sets import table

#: In RESULT.
OK = 1 << 8


class Operation(IntEnum):
    ENCRYPT = 1
    DECRYPT = 2
    LOAD_INDICES = 3
    LOAD_TRITS = 4


class Set(NamedTuple):
    id: int
    n: int
    salt_size: int

    @property
    def ring_size(self) -> int:
        return (11 * self.n + 7) // 8

    @property
    def message_size(self) -> int:
        return 3 * (self.n - 1) // 16 - self.salt_size - 1


SETS = {it.name: Set(it.id, it.n, it.b_len) for it in table.of_sves(table.read())}

#: Of a key blob: its tag, and its OID with a length.
HEADER_SIZE = 5
TAG_TRITS, TAG_INDICES = 0xFE, 0xFF


class Job(NamedTuple):
    """What goes to CTRL and to DATA, and how many bytes come back."""

    command: int
    words: list[int]
    out_size: int


def _job(operation: Operation, set_: Set, fields: Iterable[bytes], out_size: int = 0) -> Job:
    """The spare bytes of a field's last word must not matter, so they are not zero."""
    data = b"".join(field + b"\xa5" * (-len(field) % 4) for field in fields)
    words = [int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)]
    return Job(Ctrl.START | operation << 5 | set_.id << 8, words, out_size)


def encryption(set_: Set, public_blob: bytes, message: bytes, salt: bytes) -> Job:
    job = _job(Operation.ENCRYPT, set_, (public_blob[HEADER_SIZE:], salt, message), set_.ring_size)
    return job._replace(command=int(job.command) | len(message) << 16)


def decryption(set_: Set, ciphertext: bytes) -> Job:
    return _job(Operation.DECRYPT, set_, [ciphertext], set_.message_size)


def loading(set_: Set, private_blob: bytes) -> Job:
    body = private_blob[HEADER_SIZE:]
    h, f = body[: set_.ring_size], body[set_.ring_size :]
    as_trits = private_blob[0] != TAG_INDICES and len(f) == (set_.n + 4) // 5
    return _job(Operation.LOAD_TRITS if as_trits else Operation.LOAD_INDICES, set_, (h, f))


def start(bench: Testbench, job: Job, mode: Ctrl = LITE) -> None:
    bench.wait(IDLE)
    bench.write(Register.IRQ_ENABLE, Status.DONE | Status.ERROR)
    bench.write(Register.CTRL, int(job.command) | int(mode))


def finish(bench: Testbench, job: Job, mode: Ctrl = LITE) -> tuple[int, bytes]:
    """RESULT, and every word that came."""
    bench.wait(IRQ)
    words = bench.receive((job.out_size + 3) // 4, mode) if job.out_size else []
    return bench.read(Register.RESULT), b"".join(word.to_bytes(4, "little") for word in words)


def run(bench: Testbench, job: Job, mode: Ctrl = LITE) -> tuple[int, bytes]:
    start(bench, job, mode)
    bench.send(job.words, mode)
    return finish(bench, job, mode)


def success(job: Job, out: bytes = b"") -> tuple[int, bytes]:
    """What `run` returns for a job whose output is `out`."""
    length = len(out) if job.command >> 5 & 7 == Operation.DECRYPT else 0
    return OK | length, out.ljust(job.out_size + -job.out_size % 4, b"\0")


def refusal(job: Job) -> tuple[int, bytes]:
    """What `run` returns for a job that fails a check."""
    return 0, success(job)[1]
