# SPDX-License-Identifier: Apache-2.0
"""The tables of the thesis's comparison, as a function of the rows."""

from collections.abc import Callable, Sequence

from bench import published
from bench.rows import CONSTANT_TIME, KEM, PEER
from bench.tables import Rows, _markdown, pick, short
from bench.thesis import LEVELS


def _cycles(found: Rows, name: str, variant: str = PEER) -> list[int]:
    return [row.cycles for row in pick(found, name, variant)]


def _ours(found: Rows, name: str) -> list[int]:
    return [_cycles(found, name, CONSTANT_TIME)[0], *_cycles(found, name, KEM)]


def _ratios(curve: Sequence[float], ntru: Sequence[float]) -> str:
    return " / ".join(f"{a / b:.1f}" for a, b in zip(curve, ntru, strict=True))


def cycles(found: Rows) -> str:
    lines = []
    for level in LEVELS:
        schemes = {f"binary NTRU {level.n}, {level.q}, {level.d}": _cycles(found, level.binary)}
        if level.ours:
            schemes[f"**{level.ours.upper()}**"] = _ours(found, level.ours)
        if level.curve:
            schemes[level.curve.upper()] = _cycles(found, level.curve)
        lines += [[level.bits, name, *map(short, figures)] for name, figures in schemes.items()]
    return _markdown("Bits|Scheme|Keygen|Encrypt|Decrypt", lines, 2)


def ratios(found: Rows) -> str:
    lines = []
    for level in (level for level in LEVELS if level.curve):
        curve = _cycles(found, level.curve)
        theirs = _ratios(published.THESIS[level.curve], published.THESIS[level.binary])
        ours = _ratios(curve, _ours(found, level.ours)) if level.ours else "-"
        lines.append([level.bits, theirs, _ratios(curve, _cycles(found, level.binary)), ours])
    return _markdown("Bits|Binary NTRU, published|Binary NTRU, model|This module, model", lines)


TABLES: dict[str, Callable[[Rows], str]] = {"thesis": cycles, "thesis-ratios": ratios}
