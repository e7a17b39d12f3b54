# SPDX-License-Identifier: Apache-2.0
"""The store, and the SenML that goes into it."""

import random
import sqlite3
import stat
from contextlib import closing

import pytest

from ntru.gateway import pack, schema
from ntru.gateway.attention import Survey
from ntru.gateway.reader import Reader
from ntru.gateway.repeats import Arrival, Try
from ntru.gateway.store import Store
from tests.host.gateway.support import add_lines, line, query


def test_the_short_cut_agrees_with_the_parser():
    records = {"n": "t", "u": "Cel", "v": -2.5}, {"n": "boot", "vs": "x"}, {"n": "", "vb": True}
    plain, chance, taken = line(70, *records, node=3_999_999_999, boot=4), random.Random(1), 0
    assert pack.numbers_if_plain(plain) == (4, 70)
    for _ in range(20_000):
        at = chance.randrange(len(plain))
        piece = chance.choice([*'019.-e"\\ {},:_\n', "", "e999", "9" * 400, "\\ud800"])
        changed = plain[:at] + piece + plain[at + chance.randrange(2) :]
        if numbers := pack.numbers_if_plain(changed):
            assert numbers == pack.parse(changed)[1:3]
            taken += 1
    assert taken > 500


def test_the_short_cut_stores_what_the_long_way_does(tmp_path):
    chance, taken = random.Random(2), 0
    with Store(tmp_path / "a") as long, Store(tmp_path / "b") as short:
        with long.transaction(), short.transaction():
            for now in range(3000):
                node = now // 30
                text = line(chance.randrange(6), node=node, boot=chance.randrange(1, 3))
                arrival = Arrival(chance.randrange(2), 0, chance.randrange(3), False, now % 3 > 0)
                new = Try(pack.parse(text), arrival, now)
                long.meet(node)
                short.meet(node)
                long.add(0, text, new, now)
                if short.add_next(node, 0, text, arrival, now):
                    taken += 1
                else:
                    short.add(0, text, new, now)
        assert short.nodes() == long.nodes() and taken > 200
    rows = "SELECT node, origin, boot, seq, received, senml FROM readings ORDER BY id"
    assert query(tmp_path / "a", rows) == query(tmp_path / "b", rows)


def test_a_store_has_a_version_and_is_private(tmp_path):
    path = tmp_path / "odd ?#% name.db"
    Store(path).close()
    assert query(path, "PRAGMA user_version") == [(2,)]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("search", "found"),
    [("KÜHL", [1]), ("ku\u0308hl", [1]), ("θερμ", [2]), ("%", []), ("3", [3]), ("", [1, 2, 3])],
)
def test_a_search_ignores_case_in_any_script(tmp_path, search, found):
    with Store(tmp_path / "db") as store:
        for node, name in enumerate(["Kühlraum", "ΘΕΡΜΟΚΗΠΙΟ", ""], 1):
            store.set_node(node, name)
    with Survey(tmp_path / "db") as survey:
        assert (survey.chosen("", "id", search), survey.matches("", search)) == (found, len(found))


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        (f"PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = 3", "version 3"),
        ("CREATE TABLE recipes (name)", "not the store of an ntru gateway"),
    ],
)
def test_another_database_is_refused_and_left_as_it_is(tmp_path, statements, words):
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        db.executescript(statements)
    before = (tmp_path / "db").read_bytes()
    for kind in (Store, Reader):
        with pytest.raises(schema.StoreError, match=words):
            kind(tmp_path / "db")
    assert (tmp_path / "db").read_bytes() == before


def test_a_failed_transaction_leaves_nothing(tmp_path):
    with Store(tmp_path / "db") as store:
        with pytest.raises(ValueError):
            add_lines(store, [line(0), "[]"], now=1)
        assert store.totals()["readings"] == store.newest() == 0


def test_loss_duplicates_and_history(tmp_path):
    with Store(tmp_path / "db") as store, Reader(tmp_path / "db") as reader:
        lines = [line(5), line(6), line(0, node=2), line(9), line(9), line(2, boot=2)]
        assert add_lines(store, lines, now=100) == 5
        node = reader.node(1)
        assert (node.readings, node.lost, node.duplicates, node.last_seen) == (4, 4, 1, 100)
        history = reader.history(1, limit=3)
        assert [(it.boot, it.seq, it.time) for it in history] == [
            (1, 6, 98),
            (1, 9, 98),
            (2, 2, 98),
        ]
        assert (history[0].values, history[0].units) == (
            {"temperature": 21.5},
            {"temperature": "Cel"},
        )
        assert reader.history(3) == [] and reader.node(3) is None


def test_base_fields_are_applied():
    parsed = pack.parse(
        '[{"bn":"node-7:a/","bu":"V","bv":10,"bt":-5,"n":"x","v":1},{"n":"y","v":2,"t":1,"u":"A"},'
        '{"bn":"node-7:","n":"on","vb":true},{"n":"e","s":3},{"n":"age","vs":"unknown"}]'
    )
    assert parsed[:4] == (7, None, None, None)
    assert parsed.records == [
        ("a/x", 11, "V", -5),
        ("a/y", 12, "A", -4),
        ("on", True, "V", -5),
        ("e:sum", 3, "V*s", -5),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "[]",
        '{"n":"node-1:x"}',
        "[1]",
        '["bn"]',
        '[{"n":"x","v":1}]',
        '[{"n":"node-4294967296:x","v":1}]',
        '[{"n":"node-1:x","v":1},{"n":"node-2:x","v":1}]',
        '[{"n":"node-1:it\'s","v":1}]',
        '[{"n":"node-1:x","v":NaN}]',
        '[{"n":"node-1:x","v":1e999}]',
        '[{"n":"node-1:x","v":"1"}]',
        '[{"n":"node-1:x","vs":1}]',
        '[{"n":"node-1:x","vs":"\\ud800"}]',
        '[{"n":"node-1:x","vb":1}]',
        '[{"n":"node-1:x","v":1,"u":[]}]',
        pytest.param('[{"n":"node-1:x","v":1' + "0" * 400 + "}]", id="huge"),
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_what_is_no_pack_of_one_node_is_refused(text):
    with pytest.raises(ValueError):
        pack.parse(text)
