# SPDX-License-Identifier: Apache-2.0
"""Puts readings into a store, for the live page to show."""

import json
import sqlite3
import time
from contextlib import closing

from tests.host.gateway.support import add_lines


def add(store, node, seq, now, *records, boot=1, age=0):
    pack = [{"bn": f"node-{node}:", "n": "boot", "v": boot}, {"n": "seq", "v": seq}]
    pack += [{"n": "age", "vs" if age == "unknown" else "v": age}, *records]
    add_lines(store, [json.dumps(pack)], now)


def joules(name, value):
    return {"n": f"energy_{name}", "u": "J", "v": value}


def celsius(value):
    return {"n": "temperature", "u": "Cel", "v": value}


def roll_out(store, text):
    """Node 1 has 1.10.0, 2 has a quarter of it and two commands to come, and 3 waits for it."""
    now = time.time()
    with store.transaction():
        store.execute(
            "INSERT INTO rollouts (id, version, board, hash, size, token, first, at_once,"
            " tolerance, created) VALUES (1, '1.10.0', ?, x'02', 1000, 1, 1, 1, 0, ?)",
            (text, now),
        )
        for node, state, received in ((1, "done", 1000), (2, "receiving", 250), (3, "waiting", 0)):
            version, digest = ("1.10.0", b"\2") if state == "done" else ("1.9.0", b"\1")
            store.execute(
                "INSERT INTO firmware (node, board, version, hash, trial, room, digest, reported)"
                " VALUES (?, ?, ?, ?, 0, 1000, 0, ?)",
                (node, text, version, digest, now),
            )
            store.execute(
                "INSERT INTO updates (rollout, node, state, received) VALUES (1, ?, ?, ?)",
                (node, state, received),
            )
        for name, state, finished in (
            ("a", "done", now),
            (text, "sent", None),
            ("b", "waiting", None),
        ):
            store.execute(
                "INSERT INTO commands (node, name, token, content, source, queued, state, finished)"
                " VALUES (2, ?, 1, ?, 'command line', ?, ?, ?)",
                (name, json.dumps({"set": {"interval": 60}}), now, state, finished),
            )


def unlist(store, node):
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("UPDATE nodes SET listed = 0 WHERE id = ?", (node,))
