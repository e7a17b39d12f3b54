# SPDX-License-Identifier: Apache-2.0
"""The sentences on who loses follow from the figures."""

from dataclasses import replace

from bench import comparison, rows
from bench.__main__ import BASELINE
from bench.comparison import Entry

FOUND = rows.index(rows.load(BASELINE))


def with_ours(cycles):
    return {
        key: row if key.variant == rows.PEER else replace(row, cycles=cycles)
        for key, row in FOUND.items()
    }


def test_a_loss_is_named_with_its_ratio_and_a_tie_is_none():
    every = [
        Entry("cortex-m0", "A", "", (300, 10, 20), ours=True),
        Entry("cortex-m0", "B", "b", (200, 10, 35)),
        Entry("cortex-m0", "slower", "", (301, 11, 21)),
        Entry("cortex-m4", "on another core", "", (1, 1, 1)),
    ]
    assert " ".join(comparison.losses(every).split()) == (
        "- **A on Cortex-M0.** It loses to B (b) in key generation (1.50 times) "
        "and a handshake (1.25 times)."
    )


def test_the_verdicts_turn_with_the_figures():
    fast, slow = with_ours(1000), with_ours(10**9)
    assert " ".join(comparison.headline(fast).split()).count("loses in none") == 4
    assert "X25519" not in comparison.headline(fast)
    assert "loses in none" not in " ".join(comparison.headline(slow).split())
    assert "X25519" in comparison.headline(slow)
    assert comparison.by_core(fast).count("faster") == 8
    assert comparison.by_core(slow).count("slower") == 8


def test_our_side_is_the_kem_and_theirs_the_fastest_measured():
    for entry in comparison.entries(FOUND):
        here = [row for row in FOUND.values() if row.core == entry.core]
        if entry.scheme == comparison.DEFAULT:
            assert entry.cycles[1] in {row.cycles for row in here if row.variant.endswith("-kem")}
        elif entry.scheme == comparison.ML_KEM and entry.ram_bytes:
            peers = (r for r in here if r.set.endswith("-768") and r.operation == "decrypt")
            assert entry.cycles[2] == min(row.cycles for row in peers)
