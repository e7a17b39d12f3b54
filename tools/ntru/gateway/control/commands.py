# SPDX-License-Identifier: Apache-2.0
"""Each node's queue of commands. It gets the next only when the last has ended."""

import json
import secrets
import sqlite3
import time
from collections import Counter
from typing import Any

from ntru.gateway.control import content, wire

OPEN_MAX = 100
NAME_MAX = 100
SECONDS_MAX = 10 * 366 * 86400

#: A node that makes no requests has no way to refuse, so it is given a command only so often.
_PLAIN_TRIES = 8
#: By so much a command may seem to come from the future, before its expiry counts as unknown.
_SLACK_SECONDS = 60

#: By the outcome that a node reports.
_ERRORS = {
    0: None,
    1: "the node does not know this command",
    2: "the node refused a value",
    3: "the node was reset while it carried this out",
}
_NEXT = """SELECT id, token, content, expires, state FROM commands
    WHERE node = ? AND finished IS NULL ORDER BY id LIMIT 1"""
_EXPIRE = """UPDATE commands INDEXED BY open_commands SET state = 'expired', finished = :now,
        error = CASE WHEN state = 'sent' THEN 'it was sent, but the node has not answered'
            WHEN expires > :now THEN 'the gateway''s clock went back' END
    WHERE finished IS NULL AND expires IS NOT NULL
        AND (expires <= :now OR queued > :now + :slack)"""
_STANDING = """SELECT revoked, sessions = 0 AND EXISTS (SELECT * FROM counters c
        JOIN sealed ON origin = c.id WHERE c.node = nodes.id) FROM nodes WHERE id = ? AND listed"""
#: Its place is the id of the last command in a backup.
_BACKUP_MARK = "the commands of a backup"
_BACKED_UP = """SELECT id FROM commands WHERE node = ? AND finished IS NULL
    AND id <= (SELECT CAST(place AS INTEGER) FROM marks WHERE name = ?)"""


def why_unreachable(db: sqlite3.Connection, node: int) -> str | None:
    standing = db.execute(_STANDING, (node,)).fetchone()
    if standing is None:
        return f"this gateway knows no node {node}"
    if standing[0]:
        return f"node {node} is revoked"
    return f"node {node} uses sealed mode, which has no way back" if standing[1] else None


def add(
    db: sqlite3.Connection,
    node: int,
    name: str,
    says: dict[str, Any],
    seconds: float | None,
    source: str,
) -> bool:
    """False if the node has had this very command. Raises ValueError, with a message."""
    content.encode(says)
    if not (0 < len(name) <= NAME_MAX and name.isprintable()):
        raise ValueError(f"an id has 1 to {NAME_MAX} printable characters")
    query = "SELECT content FROM commands WHERE node = ? AND name = ?"
    if (earlier := db.execute(query, (node, name)).fetchone()) is not None:
        if json.loads(earlier[0]) != says:
            raise ValueError(f"node {node} has had another command with this id")
        return False
    if (cause := why_unreachable(db, node)) is not None:
        raise ValueError(cause)
    query = "SELECT count(*) FROM commands WHERE node = ? AND finished IS NULL"
    if db.execute(query, (node,)).fetchone()[0] >= OPEN_MAX:
        raise ValueError(f"{OPEN_MAX} commands wait for node {node} already")
    now = time.time()
    expires = None if seconds is None else now + seconds
    # Random, so that a new or restored store takes none that a node remembers.
    token = 1 + secrets.randbelow(2**32 - 1)
    db.execute(
        "INSERT INTO commands (node, name, token, content, source, queued, expires)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        (node, name, token, json.dumps(says), source, now, expires),
    )
    return True


def cancel(db: sqlite3.Connection, node: int, name: str | None) -> int:
    """Those that have not been sent. Returns how many."""
    return db.execute(
        "UPDATE commands SET state = 'failed', error = 'it was cancelled', finished = ?1"
        " WHERE node = ?2 AND state = 'waiting' AND coalesce(name = ?3, 1)",
        (time.time(), node, name),
    ).rowcount


def mark_backup(copy: sqlite3.Connection) -> None:
    """Nodes may have had these commands by the time that the copy is restored."""
    query = "INSERT OR REPLACE INTO marks SELECT ?, NULL, coalesce(max(id), 0) FROM commands"
    copy.execute(query, (_BACKUP_MARK,))


class Commands:
    """The gateway's side. Call it in a transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        #: Those for which a command may wait.
        self.nodes: set[int] = set()
        #: Whether the clock is yet to be set, so that nobody can tell what has expired.
        self.is_undated = False
        self._plain_tries: Counter[int] = Counter()

    def reload(self) -> None:
        query = "SELECT DISTINCT node FROM commands WHERE finished IS NULL"
        self.nodes = {node for (node,) in self._db.execute(query)}

    def expire(self) -> None:
        if self.nodes and not self.is_undated:
            values = {"now": time.time(), "slack": _SLACK_SECONDS}
            if self._db.execute(_EXPIRE, values).rowcount:
                self.reload()

    def _finish(self, number: int, error: str | None) -> None:
        self._plain_tries.pop(number, None)
        self._db.execute(
            "UPDATE commands SET state = ?, error = ?, finished = ?, published = 0 WHERE id = ?",
            ("failed" if error else "done", error, time.time(), number),
        )

    def take(self, node: int, result: wire.Result) -> None:
        """A result counts even if its command has expired meanwhile."""
        query = "SELECT id, state FROM commands WHERE node = ? AND token = ? ORDER BY id DESC"
        if (row := self._db.execute(query, (node, result.token)).fetchone()) is None:
            # If this store was restored, the node has gone on to commands that came after it.
            for (earlier,) in self._db.execute(_BACKED_UP, (node, _BACKUP_MARK)).fetchall():
                self._finish(earlier, "the node may have had it before the store was restored")
            return
        if row[1] in ("done", "failed"):
            return
        other = f"the node's handler failed with error {result.errno}"
        self._finish(row[0], _ERRORS.get(result.outcome, other))
        # Only a store that was restored from a backup has any.
        query = "SELECT id FROM commands WHERE node = ? AND finished IS NULL AND id < ?"
        for (earlier,) in self._db.execute(query, (node, row[0])).fetchall():
            self._finish(earlier, "the node has had it, but its result is lost")

    def _next(self, node: int) -> tuple[int, int, dict[str, Any]] | None:
        """The command to send: its id, its token and its content."""
        if node not in self.nodes:
            return None
        if not self.is_undated:
            values = {"now": time.time(), "slack": _SLACK_SECONDS, "node": node}
            self._db.execute(f"{_EXPIRE} AND node = :node", values)
        if (row := self._db.execute(_NEXT, (node,)).fetchone()) is None:
            self.nodes.discard(node)
            return None
        number, token, text, expires, state = row
        if self.is_undated and expires is not None:
            return None
        if state != "sent":
            self._db.execute("UPDATE commands SET state = 'sent' WHERE id = ?", (number,))
        return number, token, json.loads(text)

    def item(self, node: int) -> bytes:
        """For an answer; empty if no command waits."""
        if (found := self._next(node)) is None:
            return b""
        _, token, says = found
        return wire.item(wire.Kind.COMMAND, token, data=content.encode(says))

    def plain(self, node: int) -> tuple[int, bytes] | None:
        """The token and the bytes to send to a node that makes no requests."""
        while (found := self._next(node)) is not None:
            number, token, says = found
            self._plain_tries[number] += 1
            if (data := content.encode_plain(says)) is None:
                self._finish(number, "the node's firmware takes only bytes, or an interval alone")
            elif self._plain_tries[number] > _PLAIN_TRIES:
                self._finish(number, f"the node has not confirmed it in {_PLAIN_TRIES} tries")
            else:
                return token, data
        return None
