# SPDX-License-Identifier: Apache-2.0
"""For `ntru send` and `ntru update`, which write to a store beside its gateway, or without it."""

import argparse
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ntru import console
from ntru.gateway import schema
from ntru.gateway.folder import STORE
from ntru.gateway.store import Store

_RANGE = re.compile("([0-9]{1,10})(?:-([0-9]{1,10}))?")


def add_store(parser: argparse.ArgumentParser) -> None:
    text = "the gateway's folder, or the --db of a gateway or a bridge"
    parser.add_argument("store", type=Path, metavar="STORE", help=text)


def add_nodes(parser: argparse.ArgumentParser, required: bool) -> None:
    add = parser.add_mutually_exclusive_group(required=required).add_argument
    text = "ids, ranges such as 10-19, or names"
    add("--node", nargs="+", action="extend", metavar="NODE", help=text)
    add("--all", action="store_true", help="every node that can be reached")


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    path = path / STORE if path.is_dir() else path
    if not path.exists():
        raise console.Failure(f"there is no store {path}: start the gateway or the bridge first")
    try:
        schema.connect(path, writable=False).close()
    except schema.StoreError:
        Store(path).close()  # Only with no gateway on it may an earlier version be migrated.
    try:
        with closing(schema.connect(path, writable=True)) as db:
            yield db
    except sqlite3.Error as error:
        raise schema.StoreError(f"{path}: {error}") from error


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    with db:
        db.execute("BEGIN IMMEDIATE")
        yield


def chosen(db: sqlite3.Connection, words: list[str] | None) -> list[int]:
    """The nodes that these words name. Without any, all that are enrolled."""
    enrolled = "SELECT id FROM nodes WHERE listed AND NOT revoked"
    if not words:
        return [node for (node,) in db.execute(enrolled)]
    nodes: set[int] = set()
    for word in words:
        if (numbers := _RANGE.fullmatch(word)) is None:
            found = db.execute("SELECT id FROM nodes WHERE listed AND name = ?", (word,)).fetchall()
            if len(found) > 1:
                raise ValueError(f"{len(found)} nodes are called {word!r}: give their ids")
        elif numbers[2] is None:
            found = db.execute("SELECT id FROM nodes WHERE id = ?", (int(word),)).fetchall()
        else:
            ends = (int(numbers[1]), int(numbers[2]))
            found = db.execute(f"{enrolled} AND id BETWEEN ? AND ?", ends).fetchall()
        if not found:
            raise ValueError(f"this gateway knows no node {word!r}")
        nodes.update(node for (node,) in found)
    return sorted(nodes)
