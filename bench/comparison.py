# SPDX-License-Identifier: Apache-2.0
"""This module's KEMs against the fastest others on each core, and the sentences on who loses."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from bench import published
from bench.peers.recipes import MLKEM_NATIVE, WOLFSSL_MLKEM, WOLFSSL_X25519
from bench.rows import CONSTANT_TIME, KEM, PEER, PUBLIC_KEM, Row
from bench.tables import M0, M4, Rows, _markdown, pick, short
from scripts.emulators.model import RV32

DEFAULT, ML_KEM = "EES743EP1", "ML-KEM-768"
CORES = {M0: "Cortex-M0", M4: "Cortex-M4", RV32: "RV32IMC"}
WORK = ("key generation", "encapsulation", "decapsulation", "a handshake")
_COLUMNS = "Core|KEM|Keygen|Encapsulate|Decapsulate|Handshake|RAM"


class Entry(NamedTuple):
    core: str
    scheme: str
    #: Which build of ours, or whose code.
    note: str
    operations: Sequence[int]
    ours: bool = False
    #: A published figure has neither.
    ram_bytes: int | None = None
    ciphertext_bytes: int | None = None

    @property
    def name(self) -> str:
        return f"{self.scheme} ({self.note})" if self.note else self.scheme

    @property
    def cycles(self) -> tuple[int, ...]:
        """In the order of WORK. A node's handshake is `-> skem, e` and `<- ekem, skem`."""
        keygen, encapsulate, decapsulate = self.operations
        return keygen, encapsulate, decapsulate, keygen + encapsulate + 2 * decapsulate


def _measured(scheme: str, note: str, build: Sequence[Row]) -> Entry:
    cycles, ram = [row.cycles for row in build], max(row.ram_bytes for row in build)
    row = build[-1]
    return Entry(row.core, scheme, note, cycles, row.variant != PEER, ram, row.ciphertext_bytes)


def entries(found: Rows) -> list[Entry]:
    """By core, with this module's first."""
    name, every = DEFAULT.lower(), []
    for core in (M0, M4):  # The KEM's keys are the raw scheme's.
        build = [pick(found, name, core=core)[0], *pick(found, name, KEM, core=core)]
        every.append(_measured(DEFAULT, "", build))
    for core, scheme, note, measured_as, variant in (
        (M4, DEFAULT, "public addresses", name, PUBLIC_KEM),
        (RV32, DEFAULT, "public addresses", name, PUBLIC_KEM),
        (M0, "sntrup761", "", "sntrup761", CONSTANT_TIME),
        (M4, "sntrup761", "", "sntrup761", CONSTANT_TIME),
        (M0, ML_KEM, "mlkem-native", MLKEM_NATIVE, PEER),
        (M4, ML_KEM, "wolfSSL", WOLFSSL_MLKEM, PEER),
        (RV32, ML_KEM, "mlkem-native", MLKEM_NATIVE, PEER),
        (M4, "X25519", "wolfSSL", WOLFSSL_X25519, PEER),
    ):
        every.append(_measured(scheme, note, pick(found, measured_as, variant, core=core)))
    for (core, scheme), (cycles, source) in published.KEMS.items():
        note = f"{source}, published" if source else "published"
        every.append(Entry(core, scheme, note, [figure for figure in cycles if figure]))
    return [entry for core in CORES for entry in every if entry.core == core]


def _line(entry: Entry) -> list[object]:
    name = f"**{entry.name}**" if entry.ours else entry.name
    return [CORES[entry.core], name, *map(short, entry.cycles), entry.ram_bytes or "-"]


def _listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 100, subsequent_indent=indent, break_on_hyphens=False) + "\n"


def _rivals(ours: Entry, every: Sequence[Entry]) -> Iterator[Entry]:
    return (entry for entry in every if entry.core == ours.core and not entry.ours)


def lost(ours: Entry, theirs: Entry) -> list[str]:
    each = zip(WORK, ours.cycles, theirs.cycles, strict=True)
    return [f"{work} ({own / other:.2f} times)" for work, own, other in each if own > other]


def losses(every: Sequence[Entry]) -> str:
    """A point for each build of ours, with a sentence for each rival that beats it at anything."""
    points = []
    for ours in (entry for entry in every if entry.ours):
        sentences = [
            f"It loses to {theirs.name} in {_listed(work)}."
            for theirs in _rivals(ours, every)
            if (work := lost(ours, theirs))
        ]
        verdict = " ".join(sentences) or "It loses in none of these."
        points.append(_wrapped(f"- **{ours.name} on {CORES[ours.core]}.** {verdict}", "  "))
    return "".join(points)


def headline(found: Rows) -> str:
    every = entries(found)
    shown = [entry for entry in every if entry.scheme in (DEFAULT, ML_KEM)]
    others = dict.fromkeys(
        theirs.name
        for ours in shown
        for theirs in _rivals(ours, every)
        if ours.ours and theirs not in shown and lost(ours, theirs)
    )
    legend = (
        "Modelled cycles, or instructions on RV32IMC, and bytes of RAM. The handshake is a node's "
        "public-key work alone. Public addresses are the default where there may be a data cache, "
        "as on a Cortex-M7. mlkem-native is portable C, and assembly would be faster. Where this "
        "module is slower, and how many times as long it takes:"
    )
    parts = [_markdown(_COLUMNS, map(_line, shown), 2), _wrapped(legend), losses(shown)]
    if others:
        link = "[docs/reference/performance.md](docs/reference/performance.md#against-the-fastest)"
        parts.append(_wrapped(f"It also loses in places to {_listed(others)}: see {link}."))
    return "\n".join(parts)


def fastest(found: Rows) -> str:
    lines = ([*_line(entry), entry.ciphertext_bytes or "-"] for entry in entries(found))
    return _markdown(f"{_COLUMNS}|Ciphertext", lines, 2)


def by_core(found: Rows) -> str:
    def verdict(own: int, other: int) -> str:
        if own > other:
            return f"**{own / other:.2f} times slower**"
        return f"{other / own:.2f} times faster"

    every = [entry for entry in entries(found) if entry.scheme in (DEFAULT, ML_KEM)]
    lines = []
    for ours in (entry for entry in every if entry.ours):
        theirs = min(_rivals(ours, every), key=lambda entry: entry.cycles[-1])
        _, encapsulate, _, handshake = map(verdict, ours.cycles, theirs.cycles)
        lines.append([CORES[ours.core], ours.name, theirs.note, encapsulate, handshake])
    return _markdown(f"Core|Build|Against {ML_KEM} from|Sealing a reading|A handshake", lines, 3)


TABLES: dict[str, Callable[[Rows], str]] = {
    "headline": headline,
    "fastest": fastest,
    "losses": lambda found: losses(entries(found)),
    "by-core": by_core,
}
