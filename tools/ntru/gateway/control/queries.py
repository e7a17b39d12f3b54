# SPDX-License-Identifier: Apache-2.0
"""Reads a store's commands, firmware reports and rollouts."""

import sqlite3
from typing import NamedTuple

#: Expressions for a query on `nodes`.
VERSION = "(SELECT version FROM firmware WHERE node = nodes.id)"
OPEN_COMMANDS = "(SELECT count(*) FROM commands WHERE node = nodes.id AND finished IS NULL)"
#: Its latest rollout has not given it the image, and it has not got that version another way.
OUT_OF_DATE = """coalesce((SELECT u.state NOT IN ('done', 'skipped') AND NOT EXISTS
        (SELECT * FROM firmware f WHERE f.node = u.node AND f.hash = r.hash AND NOT f.trial)
    FROM updates u JOIN rollouts r ON r.id = u.rollout
    WHERE u.node = nodes.id ORDER BY u.rollout DESC LIMIT 1), 0)"""

#: The states of a node in a rollout, in the order in which to show them.
UPDATE_STATES = ("waiting", "receiving", "installing", "done", "rolled back", "failed", "skipped")


class Firmware(NamedTuple):
    board: str
    version: str
    #: The start of the image's hash; zeros if it has no MCUboot.
    hash: bytes
    trial: bool
    #: The size of the largest image that it takes through the link; 0 for none.
    room: int
    digest: int


class Command(NamedTuple):
    id: int
    node: int
    #: What its sender calls it.
    name: str
    #: JSON, with the member `set` or `bytes`.
    content: str
    queued: float
    expires: float | None
    #: "waiting", "sent", "done", "failed" or "expired".
    state: str
    error: str | None


class Rollout(NamedTuple):
    id: int
    version: str
    board: str
    size: int
    #: "running", "done" or "stopped", and why it was stopped.
    state: str
    reason: str | None
    created: float
    #: How many nodes are in each of UPDATE_STATES.
    counts: dict[str, int]
    #: The share of all bytes that the nodes have, from 0 to 1.
    progress: float


COMMANDS = f"SELECT {', '.join(Command._fields)} FROM commands"


def firmware(db: sqlite3.Connection, node: int) -> Firmware | None:
    query = f"SELECT {', '.join(Firmware._fields)} FROM firmware WHERE node = ?"
    row = db.execute(query, (node,)).fetchone()
    return None if row is None else Firmware(*row)._replace(trial=bool(row[3]))


def versions(db: sqlite3.Connection) -> list[tuple[str, str, int]]:
    """How many nodes run each version on each board."""
    return db.execute(
        "SELECT board, version, count(*) FROM firmware JOIN nodes ON id = node"
        " WHERE listed AND NOT revoked GROUP BY 1, 2 ORDER BY 1, 2"
    ).fetchall()


def open_commands(db: sqlite3.Connection, node: int) -> list[Command]:
    """In the order in which the node gets them."""
    query = f"{COMMANDS} WHERE node = ? AND finished IS NULL ORDER BY id"
    return [Command(*row) for row in db.execute(query, (node,))]


def open_counts(db: sqlite3.Connection) -> dict[int, int]:
    query = "SELECT node, count(*) FROM commands WHERE finished IS NULL GROUP BY node"
    return dict(db.execute(query))


def out_of_date(db: sqlite3.Connection) -> set[int]:
    query = f"SELECT id FROM nodes WHERE id IN (SELECT node FROM updates) AND {OUT_OF_DATE}"
    return {node for (node,) in db.execute(query)}


def rollout(db: sqlite3.Connection, number: int | None) -> Rollout | None:
    """The latest, without a number."""
    return next(iter(rollouts(db, 1, number)), None)


def rollouts(db: sqlite3.Connection, limit: int = 10, only: int | None = None) -> list[Rollout]:
    """The latest, newest first."""
    found = []
    query = f"""SELECT {", ".join(Rollout._fields[:-2])} FROM rollouts
        WHERE coalesce(id = ?, 1) ORDER BY id DESC LIMIT ?"""
    by_state = "SELECT state, count(*), sum(received) FROM updates WHERE rollout = ? GROUP BY 1"
    for number, version, board, size, state, reason, created in db.execute(query, (only, limit)):
        rows = db.execute(by_state, (number,)).fetchall()
        counts = dict.fromkeys(UPDATE_STATES, 0) | {name: count for name, count, _ in rows}
        wanted = size * (sum(counts.values()) - counts["skipped"])
        received = sum(each for name, _, each in rows if name != "skipped")
        share = received / wanted if wanted else 1.0
        found.append(Rollout(number, version, board, size, state, reason, created, counts, share))
    return found
