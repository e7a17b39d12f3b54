# SPDX-License-Identifier: Apache-2.0
"""Puts readings into a store, for the live page to show."""

import json
import sqlite3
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


def unlist(store, node):
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("UPDATE nodes SET listed = 0 WHERE id = ?", (node,))
