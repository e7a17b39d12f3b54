# SPDX-License-Identifier: Apache-2.0
"""The parameter sets: their rows, and the sizes that follow from them."""

import csv
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from scripts.env import ROOT

#: Of a key blob: a tag, and the OID with its length.
HEADER_SIZE = 5
DIGEST_SIZES = {"sha1": 20, "sha256": 32}
_TEXT = ("name", "hash", "prompt")


@dataclass(frozen=True)
class Sves:
    """A set of NTRUEncrypt. Its parameters have the names of EESS #1."""

    scheme: ClassVar = "sves"

    name: str
    #: The last byte of its ASN.1 identifier.
    id: int
    oid: int
    hash: str
    n: int
    d1: int
    d2: int
    d3: int
    dg: int
    dm0: int
    b_len: int
    pk_len: int
    c: int

    def __post_init__(self) -> None:
        _require(self.name.startswith("ees"), "the name must start with ees")
        _require(self.hash in DIGEST_SIZES, "the hash must be sha1 or sha256")
        _require(self.oid < 1 << 16, "the OID must be 0 and two more bytes")
        _require(self.n % 2 == 1 and self.n <= 1 << self.c, "n must be odd, and below 2^c")
        _require(max(self.terms, 2 * self.dg + 1) < self.n, "the weights must leave zeros")
        _require(32 <= self.message_size <= 255, "the longest message must be 32 to 255 bytes")

    @property
    def weights(self) -> tuple[int, int, int]:
        return self.d1, self.d2, self.d3

    @property
    def product_form(self) -> bool:
        return self.d2 > 0

    @property
    def terms(self) -> int:
        return 2 * sum(self.weights)

    @property
    def message_size(self) -> int:
        return 3 * (self.n - 1) // 16 - self.b_len - 1

    @property
    def element_size(self) -> int:
        return (11 * self.n + 7) // 8

    @property
    def secret_size(self) -> int:
        """F is stored as its positions, or as trits if it has no factors and they are shorter."""
        as_positions = (self.terms * (self.n - 1).bit_length() + 7) // 8
        return as_positions if self.product_form else min(as_positions, (self.n + 4) // 5)


@dataclass(frozen=True)
class Sntrup:
    """A set of Streamlined NTRU Prime."""

    scheme: ClassVar = "sntrup"

    name: str
    id: int
    p: int
    q: int
    w: int
    #: NIST's.
    category: int

    def __post_init__(self) -> None:
        _require(self.name.startswith("sntrup"), "the name must start with sntrup")

    @property
    def element_size(self) -> int:
        return _encoded_size([self.q] * self.p)

    @property
    def rounded_size(self) -> int:
        return _encoded_size([(self.q + 2) // 3] * self.p)

    @property
    def secret_size(self) -> int:
        """f, 1/g, rho and the hash of the public key."""
        return 3 * ((self.p + 3) // 4) + 32

    @property
    def ciphertext_size(self) -> int:
        return self.rounded_size + 32

    @property
    def work_size(self) -> str:
        """As C, since it depends on Kconfig."""
        return f"NTRU_SNTRUP_WORK_SIZE_({self.p})"

    @property
    def prompt(self) -> str:
        return f"Streamlined NTRU Prime, a KEM alone, NIST category {self.category}"


@dataclass(frozen=True)
class Kem:
    """A set of any further scheme. Its row states its sizes, in bytes."""

    #: The folder of its sets.csv.
    scheme: str
    name: str
    id: int
    #: Of a public key, without the blob's header.
    element_size: int
    #: What a private key has besides.
    secret_size: int
    ciphertext_size: int
    #: How much of the workspace it needs.
    work_size: int
    #: For Kconfig.
    prompt: str

    def __post_init__(self) -> None:
        _require(self.name.startswith(self.scheme), f"the name must start with {self.scheme}")


Set = Sves | Sntrup | Kem


def _require(holds: bool, reason: str) -> None:
    if not holds:
        raise ValueError(reason)


def _encoded_size(moduli: list[int]) -> int:
    """Of the mixed-radix encoding; see subsys/ntru/sntrup/encode.c."""
    size = 0
    while len(moduli) > 1:
        merged = []
        for modulus in map(int.__mul__, moduli[::2], moduli[1::2]):
            rest = modulus
            while rest >= 16384:
                size, rest = size + 1, (rest + 255) // 256
            merged.append(rest)
        moduli = merged + moduli[2 * len(merged) :]
    return size + ((moduli[0] - 1).bit_length() + 7) // 8


def _rows(scheme: str) -> Iterator[Set]:
    own: dict[str, Callable[..., Set]] = {"sves": Sves, "sntrup": Sntrup}
    make = own.get(scheme, functools.partial(Kem, scheme))
    path = f"subsys/ntru/{scheme}/sets.csv"
    with (ROOT / path).open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file, skipinitialspace=True, restval="")
        for row in reader:
            try:
                yield make(**{k: v if k in _TEXT else int(v, 0) for k, v in row.items()})
            except (TypeError, ValueError) as error:
                raise ValueError(f"{path}:{reader.line_num}: {error}") from None


def read() -> list[Set]:
    """Raises ValueError for a row that cannot be a set."""
    found = sorted(file.parent.name for file in ROOT.glob("subsys/ntru/*/sets.csv"))
    sets = [each for scheme in dict.fromkeys(["sves", "sntrup", *found]) for each in _rows(scheme)]
    for column in ("name", "id", "oid"):
        values = [getattr(each, column) for each in sets if hasattr(each, column)]
        for each in sets:
            value = getattr(each, column, None)
            _require(values.count(value) < 2, f"{each.name} shares its {column} with another set")
    return sets


def of_sves(sets: list[Set]) -> list[Sves]:
    return [each for each in sets if isinstance(each, Sves)]


def of_sntrup(sets: list[Set]) -> list[Sntrup]:
    return [each for each in sets if isinstance(each, Sntrup)]


def schemes(sets: list[Set]) -> list[str]:
    """Their folders. NTRUEncrypt's is first, and each of the others is a KEM alone."""
    return list(dict.fromkeys(each.scheme for each in sets))
