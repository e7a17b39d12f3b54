# SPDX-License-Identifier: Apache-2.0
"""The published figures are those of today's RTL, and a missed target is a failure."""

import re

import pytest

from bench.accel import command, results, synthesis, tables
from bench.accel.results import RING, SET, SMALL
from bench.accel.testbench import Register, Unit
from scripts.emulators.rtl_design import RTL, ToolFailed


def stored():
    builds = results.load()["builds"]
    return builds[str(SMALL)], builds[str(RING)]


def test_the_page_shows_the_stored_results():
    assert command.page(results.load()) == command.PAGE.read_text(encoding="utf-8")


def test_the_header_lists_the_registers_that_are_tested():
    header = (RTL.parent / "registers.h").read_text(encoding="utf-8")
    rows = re.findall(r"^#define ACCEL_(\w+) +(0x\w+)$", header, re.MULTILINE)
    listed = {name.replace("CONTROL", "CTRL"): int(offset, 16) for name, offset in rows}
    listed |= {f"WEIGHT{part + 1}": 0x24 + 4 * part for part in range(3)}
    assert "#define ACCEL_WEIGHT(part) (0x24 + 4 * (part))" in header
    assert listed == {**Register.__members__, **Unit.__members__}


def test_every_table_is_printed_without_measuring(monkeypatch, capsys):
    monkeypatch.delattr(results, "measure")
    assert command.main(["--table"]) == 0
    out = capsys.readouterr().out
    assert all(table(results.load()) in out for table in tables.TABLES.values())


def test_the_stored_cycles_are_current():
    assert results.cycles(SMALL, SET) == stored()[0]["cycles"][SET]


@pytest.mark.full
def test_yosys_takes_the_design_within_the_small_targets():
    small, ring = stored()
    measured = small | synthesis.area(SMALL)._asdict()
    assert command.judge(measured, ring)
    assert measured == small or synthesis.version("yosys") not in results.load()["tools"]


@pytest.mark.parametrize(
    ("small", "ring"),
    [
        ({"cycles": {SET: 7107}}, {}),
        ({"luts": 604}, {}),
        ({"block_rams": 4.5}, {}),
        ({}, {"cycles": {SET: 600}}),
        ({}, {"lifted_cycles": 600}),
        ({}, {"luts": 15167}),
    ],
)
def test_each_target_can_fail(small, ring):
    builds = stored()
    assert command.judge(*builds)
    assert not command.judge(builds[0] | small, builds[1] | ring)


def test_every_cell_counts():
    cells = {"LUT2": 1, "INV": 2, "RAM64M": 1, "FDRE": 5, "RAMB18E1": 3, "RAMB36E1": 1, "CARRY4": 9}
    assert synthesis.count(cells) == (7, 5, 2.5)
    with pytest.raises(ToolFailed, match="DSP48E1"):
        synthesis.count({"DSP48E1": 1})
