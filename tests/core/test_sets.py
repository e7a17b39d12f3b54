# SPDX-License-Identifier: Apache-2.0
"""The sources follow from the table of sets, and the table agrees with the independent models."""

import shutil

import pytest

from bench.sntrup import plain as plain_sntrup
from scripts.env import ROOT
from scripts.sets import budgets, sources, table
from tests.core.sves import plain

SETS = table.read()


@pytest.mark.parametrize("file", sources.FILES)
def test_the_sources_are_current(file):
    assert (ROOT / file).read_text() == sources.text(file, SETS), "./run sets rewrites it"


def test_the_models_have_the_same_sets():
    ours = {
        it.name: plain.Set(
            it.n,
            tuple(filter(None, it.weights)),
            *(it.dg, it.dm0, it.b_len, it.pk_len, it.c, it.hash, f"{it.oid:06x}"),
        )
        for it in table.of_sves(SETS)
    }
    assert ours == plain.SETS
    assert {it.name: (it.p, it.q, it.w) for it in table.of_sntrup(SETS)} == {
        name: (it.p, it.q, it.w) for name, it in plain_sntrup.SETS.items()
    }


def test_a_budget_that_can_be_worked_out_by_hand():
    # One position of 3, from two bits: a candidate fails one time in four.
    assert budgets.candidates(3, 2, [1]) == 64


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("ees1, 0x65, 0x77, sha256, 509, 50, 0, 0, 169, 50, 16, 16, 9", "ees1 shares its id"),
        ("ees1, 0x70, 0x204, sha256, 509, 50, 0, 0, 169, 50, 16, 16, 9", "shares its oid"),
        ("ees1, 0x70, 0x77, md5, 509, 50, 0, 0, 169, 50, 16, 16, 9", r"csv:\d+: the hash"),
        ("ees1, 0x70, 0x77, sha256, 509, 50, 0, 0, 169, 50, 16, 16, 8", r"below 2\^c"),
        ("ees1, 0x70, 0x77, sha256, 509, 50, 0, 0, 300, 50, 16, 16, 9", "must leave zeros"),
        ("ees1, 0x70, 0x77, sha256, 509", r"sves/sets.csv:\d+: "),
    ],
)
def test_a_bad_row_is_refused(row, reason, tmp_path, monkeypatch):
    for file in (f"subsys/ntru/{scheme}/sets.csv" for scheme in table.schemes(SETS)):
        (tmp_path / file).parent.mkdir(parents=True)
        shutil.copy(ROOT / file, tmp_path / file)
    with (tmp_path / "subsys/ntru/sves/sets.csv").open("a") as rows:
        print(row, file=rows)
    monkeypatch.setattr(table, "ROOT", tmp_path)
    with pytest.raises(ValueError, match=reason):
        table.read()
