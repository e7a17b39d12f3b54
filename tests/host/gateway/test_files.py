# SPDX-License-Identifier: Apache-2.0
"""JSON lines and CSV."""

import csv
import json
import shutil
import stat
from pathlib import Path

import pytest

from ntru.fleet import enrolment
from ntru.gateway.store import Mark, Store
from scripts.emulators.processes import ntru, wait_for
from tests.host.gateway.support import bridge, line, query

TEXTS = [
    '=HYPERLINK("x")',
    " +1",
    "-2",
    "@a",
    "'b",
    'a,"b";=1\r\nc',
    "\t=1",
    "Küche \u2028\0",
    "007",
]


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def sequence(path):
    if path.read_text().startswith("{"):
        return [json.loads(each)["seq"] for each in path.read_text().splitlines()]
    return [int(row["seq"]) for row in rows(path) if row["quantity"] == "a"]


def pairs(numbers):
    """Readings of two rows each, with text that looks like the start of a row."""
    text = '\r\n1,1,"",1,1,"2027-01-01T00:00:00.000Z",'
    return [line(seq, {"n": "a", "v": seq}, {"n": "b", "vs": text}) for seq in numbers]


def outputs(folder):
    found = query(folder / "bridge.db", "SELECT name FROM marks WHERE reading IS NOT NULL")
    return [name for (name,) in found]


def test_a_reading_in_both_formats(tmp_path):
    records = [{"n": "t", "u": "Cel", "v": -3.2}, {"n": "open", "vb": True}]
    files = ("--jsonl", tmp_path / "out.jsonl", "--csv", tmp_path / "out.csv")
    assert bridge(tmp_path, [line(4, *records, node=7)], *files) == 0
    reading = json.loads(files[1].read_text())
    received, time = reading.pop("received"), reading.pop("time")
    number = reading.pop("id")
    assert time < received and received.endswith("Z")
    assert reading == {
        **{"node": 7, "name": "", "boot": 1, "seq": 4},
        **{"values": {"t": -3.2, "open": True}, "units": {"t": "Cel"}},
    }
    assert [list(row.values()) for row in rows(files[3])] == [
        [str(number), "7", "", "1", "4", received, time, "t", "-3.2", "Cel"],
        [str(number), "7", "", "1", "4", received, time, "open", "true", ""],
    ]


def test_a_series_keeps_every_value(tmp_path):
    series = [{"n": "t", "v": 1, "t": 1_700_000_000}, {"n": "t", "v": 2, "t": 1e200}]
    assert bridge(tmp_path, [line(0, *series)], "--jsonl", tmp_path / "out") == 0
    records = json.loads((tmp_path / "out").read_text())["records"]
    assert [(it["value"], it["time"]) for it in records] == [
        (1, "2023-11-14T22:13:20.000Z"),
        (2, None),
    ]


def test_names_and_strings_stay_text(tmp_path):
    named = [enrolment.Enrolment(node, text, bytes(32)) for node, text in enumerate(TEXTS)]
    (tmp_path / "names").write_bytes(enrolment.dump(named))
    lines = [line(0, {"n": "-x", "vs": t, "u": t}, node=node) for node, t in enumerate(TEXTS)]
    files = ("--jsonl", tmp_path / "out.jsonl", "--csv", tmp_path / "out.csv")
    assert bridge(tmp_path, lines, "--names", tmp_path / "names", *files) == 0

    readings = [json.loads(each) for each in files[1].read_text("ascii").splitlines()]
    assert [(it["name"], it["values"]["-x"]) for it in readings] == [(t, t) for t in TEXTS]
    for row, text in zip(rows(files[3]), TEXTS, strict=True):
        for cell in (row["name"], row["value"], row["unit"]):
            assert cell.lstrip()[0] not in "=+-@" and cell.removeprefix("'") == text
        assert row["quantity"] == "'-x"


@pytest.mark.parametrize("option", ["--jsonl", "--csv"])
def test_a_file_that_a_crash_cut_anywhere_is_completed(tmp_path, option):
    out, store = tmp_path / "out", tmp_path / "bridge.db"
    assert bridge(tmp_path, [line(0)], option, out) == 0
    marked = out.stat().st_size
    assert bridge(tmp_path, [line(1), line(2)]) == 0
    shutil.copy(store, tmp_path / "before")
    assert bridge(tmp_path, [], option, out) == 0
    whole = out.read_bytes()
    for length in (marked, marked + 1, (marked + len(whole)) // 2, len(whole) - 1, len(whole)):
        shutil.copy(tmp_path / "before", store)
        out.write_bytes(whole[:length])
        assert bridge(tmp_path, [], option, out) == 0
        assert out.read_bytes() == whole


def test_what_someone_else_appended_stays(tmp_path):
    out = tmp_path / "out"
    assert bridge(tmp_path, [line(0)], "--jsonl", out) == 0
    with out.open("a") as file:
        file.write("a note")
    assert bridge(tmp_path, [line(1)], "--jsonl", out) == 0
    first, note, second = out.read_text().splitlines()
    assert (json.loads(first)["seq"], note, json.loads(second)["seq"]) == (0, "a note", 1)


def test_a_rotated_file_starts_with_its_header_and_is_private(tmp_path):
    def replace(path):
        path.rename(tmp_path / "out.csv.1")
        path.touch()
        path.chmod(0o644)

    log, out = tmp_path / "console.log", tmp_path / "out.csv"
    log.touch()
    with ntru("bridge", log, "--follow", "--db", tmp_path / "db", "--csv", out):
        for seq, rotate in enumerate([id, Path.unlink, lambda it: it.write_text(""), replace]):
            rotate(out)
            with log.open("a") as file:
                file.write(line(seq) + "\n")
            assert [
                row["seq"] for row in wait_for("a row", lambda: out.exists() and rows(out))
            ] == [str(seq)]
            assert stat.S_IMODE(out.stat().st_mode) == 0o600


@pytest.mark.parametrize("option", ["--jsonl", "--csv"])
def test_another_file_is_not_appended_to(tmp_path, capsys, option):
    (tmp_path / "devices.csv").write_text("id,name\n1,shed\n")
    assert bridge(tmp_path, [line(0)], option, tmp_path / "devices.csv") == 1
    assert "holds something else" in capsys.readouterr().err
    assert (tmp_path / "devices.csv").read_text() == "id,name\n1,shed\n"
    assert bridge(tmp_path, [], option, tmp_path / "no" / "folder") == 1
    assert bridge(tmp_path, [], "--jsonl", "-", "--csv", "-") == 2


@pytest.mark.parametrize("option", ["--jsonl", "--csv"])
def test_a_file_is_as_private_as_the_store(tmp_path, option):
    def mode_after_a_run():
        assert bridge(tmp_path, [line(0)], option, out) == 0
        return stat.S_IMODE(out.stat().st_mode)

    out = tmp_path / "out"
    assert mode_after_a_run() == 0o600
    out.chmod(0o644)
    assert mode_after_a_run() == 0o600
    out.chmod(0o644)
    (tmp_path / "bridge.db").chmod(0o640)
    assert mode_after_a_run() == 0o640


@pytest.mark.parametrize("option", ["--jsonl", "--csv"])
@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
@pytest.mark.parametrize("rotated", [False, True])
def test_a_folder_moves_with_its_file(tmp_path, option, move, rotated):
    old, new = tmp_path / "old", tmp_path / "new"
    old.mkdir()
    assert bridge(old, pairs(range(5)), option, old / "out") == 0
    if rotated:
        (old / "out").unlink()
    move(old, new)
    (new / "console.log").unlink()
    assert bridge(new, pairs([5]), option, new / "out") == 0
    assert sequence(new / "out") == list(range(5 * rotated, 6))
    assert len(outputs(new)) == 1


@pytest.mark.parametrize("option", ["--jsonl", "--csv"])
def test_a_file_moves_alone_and_another_starts_at_the_oldest(tmp_path, option):
    (folder := tmp_path / "fleet").mkdir()
    assert bridge(folder, pairs(range(5)), option, folder / "out") == 0
    (folder / "out").rename(tmp_path / "moved")
    assert bridge(folder, pairs([5]), option, tmp_path / "moved") == 0
    assert sequence(tmp_path / "moved") == list(range(6)) and len(outputs(folder)) == 1
    assert bridge(folder, [], option, tmp_path / "other") == 0
    assert sequence(tmp_path / "other") == list(range(6)) and len(outputs(folder)) == 2


def test_a_mark_by_absolute_path_carries_over(tmp_path):
    """As version 1 of the store has it."""
    out = tmp_path / "out"
    assert bridge(tmp_path, pairs(range(3))) == 0
    with Store(tmp_path / "bridge.db") as store:
        store.set_mark(f"JSON lines {out.resolve()}", Mark(store.newest(), [1234, 567]))
    assert bridge(tmp_path, pairs([3]), "--jsonl", out) == 0
    assert sequence(out) == [3] and len(outputs(tmp_path)) == 1


@pytest.mark.parametrize("option", ["--jsonl", "--csv"])
@pytest.mark.parametrize("store_is", ["restored", "deleted"])
def test_a_file_outlives_its_store(tmp_path, option, store_is, monkeypatch):
    monkeypatch.setattr("ntru.gateway.outputs.files._BLOCK", 97)
    out, store = tmp_path / "out", tmp_path / "bridge.db"
    assert bridge(tmp_path, pairs(range(3)), option, out) == 0
    assert bridge(tmp_path, pairs(range(3, 5))) == 0  # The backup's mark is behind its readings.
    shutil.copy(store, tmp_path / "backup")
    assert bridge(tmp_path, pairs(range(5, 9)), option, out) == 0
    before = out.read_bytes()
    store.unlink()
    if store_is == "restored":
        shutil.copy(tmp_path / "backup", store)
    (tmp_path / "console.log").unlink()
    assert bridge(tmp_path, pairs(range(9, 20))) == 0
    assert bridge(tmp_path, pairs([20]), option, out) == 0
    assert out.read_bytes().startswith(before) and sequence(out) == list(range(21))


@pytest.mark.parametrize("option", ["--jsonl", "--csv"])
def test_a_file_from_a_backup_is_brought_up_to_date(tmp_path, option):
    out = tmp_path / "out"
    assert bridge(tmp_path, pairs(range(3)), option, out) == 0
    backup = out.read_bytes()
    assert bridge(tmp_path, pairs(range(3, 6)), option, out) == 0
    out.write_bytes(backup[:-20])
    assert bridge(tmp_path, [], option, out) == 0
    assert sequence(out) == list(range(6)) and out.read_bytes().startswith(backup)
