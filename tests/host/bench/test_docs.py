# SPDX-License-Identifier: Apache-2.0
"""The committed figures are those of the baseline. If not, run ./run bench --render."""

import re
from dataclasses import replace

import pytest

from bench import measure, plots, printed, publish, rows, tables
from bench.__main__ import BASELINE, main
from bench.peers.recipes import PEERS, cores
from bench.sntrup import measure as sntrup

FOUND = rows.index(rows.load(BASELINE))


@pytest.mark.parametrize("page", publish.PAGES, ids=lambda page: page.name)
def test_tables_agree_with_the_baseline(page):
    assert page.read_text() == publish.filled(page, FOUND)
    key = rows.Key("cortex-m0", "ees743ep1", rows.KEM, "fast", "encrypt")
    if page.name == "avr.md":
        key = rows.Key("avr", "ees443ep1", rows.CONSTANT_TIME, "fast", "encrypt")
    slower = {**FOUND, key: replace(FOUND[key], cycles=FOUND[key].cycles * 104 // 100)}
    assert page.read_text() != publish.filled(page, slower)


def test_every_table_is_printed_or_on_a_page(capsys):
    text = "".join(page.read_text() for page in publish.PAGES)
    assert {*re.findall(r"<!-- bench:(\S+) -->", text), *printed.CAPTIONS} == set(publish.TABLES)
    assert main(["--table"]) == 0
    out = capsys.readouterr().out
    assert all(publish.TABLES[name](FOUND) in out for name in printed.CAPTIONS)


def test_a_table_is_printed_by_name_and_says_that_it_is_modelled(capsys):
    assert main(["--table", "kem"]) == 0
    out = capsys.readouterr().out
    assert tables.kem(FOUND) in out and tables.energy(FOUND) not in out
    assert "modelled" in out


@pytest.mark.parametrize("words", ["--table typo", "--table kem --ours", "--table --check"])
def test_a_wrong_table_command_is_refused(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    assert "--table" in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize("name", plots.PLOTS)
def test_plots_agree_with_the_baseline(name):
    assert (publish.PLOTS / f"{name}.svg").read_bytes() == plots.draw(name, FOUND)


def test_the_baseline_is_whole():
    builds = [build for name in measure.SETS for build in measure.builds(name)]
    assert len(builds) == (4 * 2 + 12 * 3) * 2 * 2 + 2 + 16 + 3 + 2
    builds += [build for name in sntrup.SETS for build in sntrup.builds(name)]
    assert {rows.Key(*build, op) for build in builds for op in rows.OPERATIONS} <= FOUND.keys()
    peers = {(key.core, key.set) for key in FOUND if key.variant == rows.PEER}
    assert {(core, name) for name in PEERS for core in cores(name)} <= peers


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("<!-- bench:kem -->\nprose\n<!-- bench:kem -->\n<!-- /bench:kem -->", "has no"),
        ("<!-- bench:typo -->\n<!-- /bench:typo -->", "no table 'typo'"),
    ],
)
def test_a_bad_marker_costs_no_prose(tmp_path, text, complaint):
    (tmp_path / "page.md").write_text(text)
    with pytest.raises(rows.BadRows, match=complaint):
        publish.filled(tmp_path / "page.md", FOUND)


def test_three_figures():
    cycles = [None, 9_086, 44_013, 144_500 - 1, 999_600, 1_500_000, 279_635_502]
    texts = ["-", "9.09 k", "44.0 k", "144 k", "1.00 M", "1.50 M", "280 M"]
    assert list(map(tables.short, cycles)) == texts
