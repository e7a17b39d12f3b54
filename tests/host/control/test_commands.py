# SPDX-License-Identifier: Apache-2.0
"""`ntru send`, from the command line to a node and back."""

import json
import random
import shutil
import sqlite3

import pytest

from ntru.gateway.control import content
from ntru.gateway.control.responder import Responder
from ntru.gateway.folder import STORE
from ntru.gateway.store import Store
from scripts.emulators.processes import wait_for
from scripts.env import ROOT
from tests.host.control.asking import COMMAND, FIRMWARE, ask, request
from tests.host.control.sites import run, site
from tests.host.gateway import support

STATES = "SELECT name, state FROM commands ORDER BY id"


def test_commands_run_in_order_and_once_through_loss_and_restarts_of_both_ends(tmp_path):
    with site(tmp_path, 5, loss=0.15, reboots=0.1) as it:
        it.kill_gateway()
        for turn, seconds in enumerate((3, 2, 0, 1)):
            words = ("--all", "--id", turn, "--set", f"interval={seconds}")
            assert run("send", it.folder, *words) == 0
        it.start_gateway()
        it.until("a result", lambda: it.query("SELECT * FROM commands WHERE state = 'done'"))
        carried_out = it.nodes.counts()["intervals_set"]
        it.start_gateway()
        it.start_nodes()
        it.until_rows("SELECT count(*) FROM commands WHERE finished IS NULL", [(0,)])
        assert carried_out + it.nodes.counts()["intervals_set"] == 15
        assert it.query("SELECT state, error FROM commands WHERE node = 4 ORDER BY finished") == [
            *[("done", None)] * 2,
            ("failed", "the node refused a value"),
            ("done", None),
        ]

        it.plan.loss = it.plan.reboots = 0
        it.start_nodes()
        assert it.nodes.run(1.5) and it.nodes.counts()["measured"] == 10


def test_a_node_that_makes_no_requests_gets_the_released_command(tmp_path):
    folder = support.make(tmp_path)
    with support.gateway(folder, *support.WHOLE) as running:
        for name, *words in (
            ("a", "--set", "valve=true"),
            ("b", "--set", "interval=60"),
            ("c", "--hex", "CAFE"),
        ):
            assert run("send", folder, "--node", "sim-1", "--id", name, *words) == 0
        node, wire, seqs = support.node(folder), support.Udp(running.udp), iter(range(10**6))

        def is_through():
            support.deliver(node, wire, support.payload(next(seqs)))
            return support.query(folder, STATES) == [("a", "failed"), ("b", "done"), ("c", "done")]

        wait_for("the commands", is_through)
    assert list(dict.fromkeys(node.commands)) == [bytes.fromhex("010000003c"), b"\xca\xfe"]


def test_a_released_node_that_never_confirms_does_not_block_its_queue(tmp_path, store):
    assert run("send", tmp_path, "--node", 1, "--hex", "ff") == 0
    assert run("send", tmp_path, "--node", 1, "--hex", "ee") == 0
    responder = Responder(store)
    with store.transaction():
        assert [responder.plain_command(1)[1] for _ in range(9)] == [*[b"\xff"] * 8, b"\xee"]


def test_an_expired_command_is_never_sent_and_a_late_result_still_counts(tmp_path, store, machine):
    for name in "abc":
        expiry = ("--expires", 10) * (name != "c")
        assert run("send", tmp_path, "--node", 1, "--id", name, "--hex", name * 2, *expiry) == 0
    responder = Responder(store)
    first = ask(store, responder)[COMMAND]
    machine.wait(10)
    assert ask(store, responder)[COMMAND][4:] == b"\0\xcc"
    assert support.query(tmp_path, "SELECT state, error FROM commands") == [
        ("expired", "it was sent, but the node has not answered"),
        ("expired", None),
        ("sent", None),
    ]
    ask(store, responder, command=first[:4] + bytes(2))
    assert support.query(tmp_path, STATES)[0] == ("a", "done")


def test_a_restored_store_repeats_no_command_that_the_node_has_had(tmp_path, store):
    for name in "abc":
        assert run("send", tmp_path, "--node", 1, "--id", name, "--hex", name * 2) == 0
    (token,) = support.query(tmp_path, "SELECT token FROM commands WHERE name = 'b'")[0]
    answer = ask(store, Responder(store), command=token.to_bytes(4, "big") + bytes(2))
    assert answer[COMMAND][4:] == b"\0\xcc"
    assert support.query(tmp_path, STATES) == [("a", "failed"), ("b", "done"), ("c", "sent")]


def test_a_backup_repeats_no_command_of_a_node_that_has_had_later_ones(tmp_path):
    folder, backup = support.make(tmp_path), tmp_path / "backup"
    with Store(folder / STORE) as store, store.transaction():
        store.set_nodes([(1, "a", False), (2, "b", False)])
    assert run("send", folder, "--node", 1, 2, "--id", "old", "--hex", "aa") == 0
    assert run("backup", folder, backup) == 0
    assert run("send", backup, "--node", 1, "--id", "new", "--hex", "bb") == 0
    with Store(backup / STORE) as store:
        answer = ask(store, Responder(store), command=b"late" + bytes(2))
    assert answer[COMMAND][4:] == b"\0\xbb"
    assert support.query(backup, STATES) == [("old", "failed"), ("old", "waiting"), ("new", "sent")]
    # A store that is merely new to a node gives it all that waits.
    with Store(folder / STORE) as store:
        answer = ask(store, Responder(store), command=b"late" + bytes(2))
    assert answer[COMMAND][4:] == b"\0\xaa"


def test_the_command_line_queues_lists_cancels_and_waits(tmp_path, store, capsys):
    words = ("--set", "a=1.5", "b=true", 'c="60"', "d=007", "e=grün", "--id", "x")
    assert run("send", tmp_path, "--node", "2-4", "room 9", *words) == 0
    assert run("send", tmp_path, "--node", 4, 5, *words, "--wait", 0.01) == 1
    assert "0 of 2 nodes have done it" in capsys.readouterr().err
    assert run("send", tmp_path, "--node", 2, "--cancel") == 0
    capsys.readouterr()
    assert run("send", tmp_path / STORE, "--list", "--json") == 0
    listed = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [(it["node"], it["status"]) for it in listed] == [
        (2, "failed"),
        *((node, "waiting") for node in (3, 4, 9, 5)),
    ]
    assert listed[1]["set"] == {"a": 1.5, "b": True, "c": "60", "d": "007", "e": "grün"}


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ("--set a=1", 2, "--node or --all"),
        ("--node 1 11 --set a=1", 1, "knows no node '11'"),
        ("--node 1 --set a", 2, "NAME=VALUE"),
        ("--node 1 --set a=1 a=2", 2, "twice"),
        ("--node 1 --set a+b=1", 2, "no name"),
        ("--node 1 --set a=1e999", 2, "finite"),
        (f"--node 1 --set a={2**63}", 2, "too large"),
        (f"--node 1 --set a={'x' * 300}", 2, "1 to 200"),
        ("--node 1 --hex 0x12", 2, "hexadecimal"),
    ],
)
def test_a_bad_command_is_refused_whole(tmp_path, store, capsys, words, code, cause):
    assert run("send", tmp_path, *words.split()) == code
    assert cause in capsys.readouterr().err
    assert support.query(tmp_path, STATES) == []


def test_values_have_the_bytes_that_a_node_reads():
    """tests/link/control/test_commands.c gives a node these very bytes."""
    assert content.encode({"set": {"a": -1.25, "b": 3e3, "valve": True, "mode": "eco"}}) == (
        b"\1\0\xfea\0\0\xf9\0\0\3b\0\0\6\0\3\0valve\0\0\1\4\0mode\0\0\4eco\0"
    )


def test_a_store_of_the_release_is_migrated_for_a_command(tmp_path):
    fixture = ROOT / "tests/assurance/compat/fixtures/v1/gateway.sql"
    with sqlite3.connect(tmp_path / "old.db") as db:
        db.executescript(fixture.read_text())
    shutil.copy(tmp_path / "old.db", tmp_path / STORE)
    assert run("send", tmp_path, "--all", "--set", "interval=5") == 0
    readings = "SELECT id, senml, payload FROM readings"
    assert support.query(tmp_path, readings) == support.query(tmp_path / "old.db", readings) != []
    assert support.query(tmp_path, STATES)


def test_no_request_upsets_the_gateway(tmp_path, store):
    assert run("send", tmp_path, "--node", 1, "--hex", "00") == 0
    responder, chance = Responder(store), random.Random(1)
    whole = request(time=bytes(4), command=bytes(6), transfer=bytes(11), board=b"<b>\x1b\xff")
    with store.transaction():
        assert FIRMWARE in bytes(it >> 4 for it in responder.answer(2, whole[:5])[1:2])
        for _ in range(3000):
            edited = bytearray(whole[: chance.choice([len(whole), chance.randrange(len(whole))])])
            for _ in range(chance.randrange(4) * bool(edited)):
                edited[chance.randrange(len(edited))] = chance.randrange(256)
            answer = responder.answer(1, bytes(edited))
            assert answer is None or answer[0] == edited[0]
            boards = store.execute("SELECT board FROM firmware").fetchall()
            assert all(board.isascii() and board.isprintable() for (board,) in boards)
