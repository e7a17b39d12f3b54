# SPDX-License-Identifier: Apache-2.0
"""One measurement, and the JSON list of them. docs/reference/performance.md has the method."""

import functools
import json
import subprocess
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from scripts.emulators import firmware, model, power_model
from scripts.emulators.machine import Cost

FORMAT = 1
OPERATIONS = ("keygen", "encrypt", "decrypt")
CONSTANT_TIME = "constant-time"
#: The variant labels of this module's KEM, and of another library.
KEM, PEER = "constant-time-kem", "peer"
#: Constant time without CONFIG_NTRU_SECRET_ADDRESSES, as cores that may have a cache get it.
PUBLIC = "constant-time-public-addresses"
#: The KEM of such a build.
PUBLIC_KEM = f"{PUBLIC}-kem"
BOARDS = power_model.BOARD_OF
SOURCES = {
    "cortex-m0": "model",
    "cortex-m4": "approximate model",
    "rv32imc": "instructions",
    "host": "counter",
}


class BadRows(Exception):
    """The message names the file and the cause."""


class WrongResult(Exception):
    """A measured run did not compute what it should have."""


class Key(NamedTuple):
    core: str
    set: str
    variant: str
    profile: str
    operation: str

    def __str__(self) -> str:
        return " ".join(self)


@dataclass(frozen=True, kw_only=True)
class Row:
    """One object of `./run bench --json`. A field that does not apply is absent there."""

    core: str
    set: str
    variant: str
    profile: str
    operation: str
    cycles: int
    ram_bytes: int
    #: On the host, the whole shared library.
    flash_bytes: int
    #: One of SOURCES, or "simulator" on the AVR.
    source: str
    #: The compiler, and the host's CPU.
    platform: str = ""
    #: The stack's share of the RAM.
    stack_bytes: int
    public_key_bytes: int
    ciphertext_bytes: int
    #: Flash for those two operations, and for all three, with both key imports.
    encrypt_decrypt_flash_bytes: int | None = None
    all_flash_bytes: int | None = None
    #: The cycles that each wait state adds.
    flash_accesses: int | None = None
    microjoules: float | None = None
    stages: dict[str, int] | None = None
    #: Decryption's first product alone: cycles, flash_accesses and kept_cycles.
    secret_product: dict[str, int] | None = None
    #: One sntrup product: karatsuba or toom, sparse and product_form.
    multipliers: dict[str, int] | None = None
    format: int = FORMAT

    @property
    def key(self) -> Key:
        return Key(self.core, self.set, self.variant, self.profile, self.operation)

    def cycles_with(self, wait_states: int) -> int:
        return self.cycles + wait_states * (self.flash_accesses or 0)


@functools.cache
def compiler(command: str) -> str:
    """Its version, as "GCC 12.2.1"."""
    probe = "__clang__ __VERSION__"
    preprocess = [command, "-E", "-P", "-x", "c", "-"]
    clang, version = subprocess.check_output(preprocess, input=probe, text=True).split(maxsplit=1)
    version = version.strip('"\n')
    return version if clang == "1" else f"GCC {version.split()[0]}"


def modelled(
    key: Key,
    cost: Cost,
    *,
    other_ram: int,
    flash: int,
    sizes: tuple[int, int],
    encrypt_decrypt_flash: int | None = None,
) -> Row:
    """The row of a call in the cycle model. `sizes` are the public key's and the ciphertext's."""
    board = BOARDS.get(key.core)
    joules = power_model.load(board).run_joules(cost.cycles) if board else None
    return Row(
        **key._asdict(),
        cycles=cost.cycles,
        ram_bytes=cost.stack_bytes + other_ram,
        flash_bytes=flash,
        source=SOURCES[key.core],
        platform=compiler(firmware.RISCV_GCC if key.core == model.RV32 else firmware.GCC),
        stack_bytes=cost.stack_bytes,
        public_key_bytes=sizes[0],
        ciphertext_bytes=sizes[1],
        encrypt_decrypt_flash_bytes=encrypt_decrypt_flash,
        flash_accesses=cost.flash_accesses,
        microjoules=round(1e6 * joules, 1) if joules else None,
        stages=dict(sorted(cost.by_stage.items())) if len(cost.by_stage) > 1 else None,
    )


def index(rows: Iterable[Row]) -> dict[Key, Row]:
    return {row.key: row for row in rows}


def dumps(rows: Iterable[Row]) -> str:
    """One row a line, so that a diff shows what moved."""
    present = ({k: v for k, v in asdict(row).items() if v is not None} for row in rows)
    return "[\n" + ",\n".join(map(json.dumps, present)) + "\n]\n"


def load(path: Path) -> list[Row]:
    try:
        rows = [Row(**fields) for fields in json.loads(path.read_bytes())]
    except OSError as error:
        raise BadRows(f"{path}: {error.strerror}") from error
    except (ValueError, TypeError) as error:
        raise BadRows(f"{path} is not a list of benchmark rows: {error}") from error
    if not rows or any(row.format != FORMAT for row in rows):
        raise BadRows(f"{path} has no rows, or some of another format than {FORMAT}")
    return rows
