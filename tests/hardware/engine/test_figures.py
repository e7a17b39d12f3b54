# SPDX-License-Identifier: Apache-2.0
"""The engine's published figures are those of today's RTL, and a missed target is a failure."""

import pytest

from bench import engine
from bench.accel import report
from bench.engine import results, tables


def test_the_page_shows_the_stored_results():
    assert engine.page(results.load()) == engine.PAGE.read_text(encoding="utf-8")


def test_every_table_is_printed_without_measuring(monkeypatch, capsys):
    monkeypatch.delattr(results, "measure")
    assert engine.main(["--table"]) == 0
    out = capsys.readouterr().out
    assert all(table(results.load()) in out for table in tables.TABLES.values())


def test_the_stored_cycles_are_current():
    stored = results.load()["builds"][str(results.BOARD)]["cycles"]["ees677ep1"]
    assert results.cycles(results.BOARD, "ees677ep1") == stored


@pytest.mark.parametrize("name", results.PUBLISHED)
@pytest.mark.parametrize("operation", ["encrypt", "decrypt"])
def test_as_many_cycles_as_published_is_a_miss(name, operation):
    found = results.load()
    assert report.judge(results.targets(found))
    cycles = found["builds"][str(results.RINGS[name])]["cycles"][name]
    cycles[operation] = getattr(results.PUBLISHED[name], operation)
    assert not report.judge(results.targets(found))


@pytest.mark.parametrize(
    ("design", "figure", "value"),
    [(results.RINGS["ees541ep1"], "luts", 36991), (results.SMALL, "block_rams", 50.5)],
)
def test_too_much_area_is_a_miss(design, figure, value):
    found = results.load()
    found["builds"][str(design)][figure] = value
    assert not report.judge(results.targets(found))
