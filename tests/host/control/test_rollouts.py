# SPDX-License-Identifier: Apache-2.0
"""`ntru update` through the link, with simulated nodes."""

import hashlib
import json
import struct

import pytest

from ntru.gateway.control import rollouts
from ntru.gateway.control.responder import Responder
from tests.host.control.asking import INSTALL, PIECE, TRANSFER, ask
from tests.host.control.sites import image, run, site
from tests.host.gateway.support import query

STATES = "SELECT state, count(*) FROM updates WHERE rollout = {} GROUP BY 1 ORDER BY 1"
VERSIONS = "SELECT version, count(*) FROM firmware GROUP BY 1"


@pytest.mark.parametrize(
    ("nodes", "interval_ms", "size"),
    [(12, 200, 6000), pytest.param(1000, 2000, 20000, marks=pytest.mark.full)],
)
def test_a_bad_image_stops_by_itself_and_a_good_one_reaches_every_node(
    tmp_path, nodes, interval_ms, size
):
    with site(tmp_path, nodes, loss=0.05, reboots=0.01, interval_ms=interval_ms) as it:
        it.until_rows(VERSIONS, [("0.0.0", nodes)])
        it.plan.rollbacks = 1
        assert run("update", "start", it.folder, image(tmp_path / "bad", "1.0.0"), "--all") == 0
        it.until_rows("SELECT state FROM rollouts", [("stopped",)])
        it.nodes.run(interval_ms / 500)
        assert 1 <= it.nodes.counts()["rollbacks"] <= 3
        assert dict(it.query(STATES.format(1)))["waiting"] == nodes - 3

        it.plan.rollbacks = 0
        good = image(tmp_path / "good", "1.1.0", size=size)
        assert run("update", "start", it.folder, good, "--all", "--at-once", nodes // 4) == 0
        it.until("progress", lambda: it.nodes.counts()["updates"] > 3)
        it.start_gateway()
        it.until_rows("SELECT state FROM rollouts", [("stopped",), ("done",)])
        assert it.query(STATES.format(2)) == [("done", nodes)]
        assert it.query(VERSIONS) == [("1.1.0", nodes)] and it.nodes.counts()["updates"] == nodes
        assert it.query("SELECT * FROM images") == []

        it.plan.readings = 0
        it.until("the last readings", lambda: it.nodes.counts()["waiting"] == 0)
        counts = it.nodes.counts()
        assert counts["overflowed"] == 0
        assert it.query("SELECT count(*) FROM readings") == [(counts["measured"],)]


class Node:
    """It is as far as the test says."""

    def __init__(self, store, responder, node):
        self.ask = lambda **facts: ask(store, responder, node, **facts)
        self.token, self.size, _ = struct.unpack(">III", self.ask()[TRANSFER])

    def at(self, offset, phase=1, **facts):
        return self.ask(transfer=struct.pack(">IIHB", self.token, offset, 100, phase), **facts)


def start(tmp_path, *words):
    file = image(tmp_path / "image", "1.1.0")
    assert run("update", "start", tmp_path, file, *words) == 0
    return hashlib.sha256(file.read_bytes()[:-114]).digest()[:8]


def test_the_first_nodes_must_keep_the_image_before_any_other_gets_it(tmp_path, store):
    new = start(tmp_path, "--all", "--first", 2, "--at-once", 3)
    responder = Responder(store)
    one, two = (Node(store, responder, node) for node in (1, 2))
    assert len(one.at(64)[PIECE]) == 8 + 96
    for node in (one, two):
        assert not responder.has_mail(3) and ask(store, responder, 3) == {}
        assert INSTALL in node.at(node.size)
        assert node.at(node.size, 2, image=new, trial=1) == {} and not responder.has_mail(3)
        assert node.at(node.size, 2, image=new) == {}
    three, four, _ = (Node(store, responder, node) for node in (3, 4, 5))
    assert not responder.has_mail(6)

    # One rollback, and a node that has the whole image is not told to install it.
    three.at(three.size, 2)
    assert four.at(four.size) == {} and not responder.has_mail(4)
    assert run("update", "progress", tmp_path, "--wait") == 1
    assert run("update", "resume", tmp_path) == 0
    assert INSTALL in four.at(four.size)
    assert run("update", "stop", tmp_path) == 0
    assert ask(store, responder, 6) == {}


def test_a_node_that_missed_the_order_to_install_goes_on_to_a_later_rollout(tmp_path, store):
    start(tmp_path, "--node", 1)
    responder = Responder(store)
    node = Node(store, responder, 1)
    assert INSTALL in node.at(node.size)
    assert run("update", "stop", tmp_path) == 0
    assert run("update", "start", tmp_path, image(tmp_path / "next", "1.2.0"), "--node", 1) == 0
    assert node.at(node.size) == {}
    assert responder.has_mail(1) and TRANSFER in node.at(node.size)


def test_a_node_that_cannot_take_the_image_is_not_sent_it(tmp_path, store, capsys):
    responder = Responder(store)
    ask(store, responder, 1, board=b"other")
    assert run("update", "start", tmp_path, image(tmp_path / "image", "1.1.0"), "--node", 1) == 1
    assert "its board is other" in capsys.readouterr().err
    new = start(tmp_path, "--node", "1-7")
    unfit = [{"board": b"x"}, {"room": 0}, {"room": 100}, {"version": (1, 2, 0)}, {"image": new}]
    for node, facts in enumerate(unfit, 2):
        assert ask(store, responder, node, **facts) == {}
    with store.transaction():
        assert responder.plain_command(7) is None
    capsys.readouterr()
    assert run("update", "progress", tmp_path, "--wait", "--json") == 0
    assert [it["error"] for it in json.loads(capsys.readouterr().out)["nodes"]] == [
        "its board is other",
        "its board is x",
        rollouts.NO_UPDATES,
        "its slot holds only 100 bytes",
        "it runs the newer 1.2.0",
        "it runs this image already",
        rollouts.NO_UPDATES,
    ]


def test_a_silent_node_gives_up_its_place_unless_it_was_installing(tmp_path, store, machine):
    start(tmp_path, "--all", "--first", 1)
    responder = Responder(store)
    Node(store, responder, 1)
    machine.wait(rollouts.SILENCE_SECONDS + 1)
    responder.tend()
    second = Node(store, responder, 2)
    second.at(second.size)
    machine.wait(rollouts.SILENCE_SECONDS + 1)
    responder.tend()
    assert query(tmp_path, STATES.format(1)) == [("failed", 1), ("waiting", 9)]
    assert query(tmp_path, "SELECT state FROM rollouts") == [("stopped",)]


def test_only_a_whole_signed_image_for_a_known_board_is_taken(tmp_path, store, capsys):
    whole = image(tmp_path / "whole", "1.0.0").read_bytes()
    (tmp_path / "cut").write_bytes(whole[:-1])
    (tmp_path / "altered").write_bytes(whole[:99] + bytes([whole[99] ^ 1]) + whole[100:])
    for file, words, cause in (
        (tmp_path / "cut", (), "not a whole signed image"),
        (tmp_path / "altered", (), "is damaged"),
        (image(tmp_path / "unsigned", "1.0.0", signed=False), (), "no signature"),
        (image(tmp_path / "nameless", "1.0.0", board=""), (), "names no board"),
        (tmp_path / "whole", ("--board", "other"), "was built for simulated"),
    ):
        assert run("update", "start", tmp_path, file, "--all", *words) == 1
        assert cause in capsys.readouterr().err
    (tmp_path / "padded").write_bytes(whole + b"\xff" * 999 + b"a trailer that confirms it")
    assert run("update", "start", tmp_path, tmp_path / "padded", "--all") == 0
    assert query(tmp_path, "SELECT rollout, data FROM images") == [(1, whole)]
