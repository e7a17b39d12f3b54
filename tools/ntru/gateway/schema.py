# SPDX-License-Identifier: Apache-2.0
"""The tables of a store, and how to open one. docs/reference/gateway.md describes them."""

import sqlite3
from pathlib import Path

#: SQLite's `application_id` and `user_version`.
APPLICATION_ID = int.from_bytes(b"NTRG", "big")
VERSION = 2

_BUSY_SECONDS = 30

#: A new store is made at version 1, and then migrated like any other.
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE gateway (id TEXT NOT NULL);
INSERT INTO gateway VALUES (lower(hex(randomblob(6))));
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL DEFAULT '',
    revoked INTEGER NOT NULL DEFAULT 0,
    key_id TEXT,
    last_seen REAL,
    latest INTEGER,
    boot INTEGER,
    seq INTEGER,
    readings INTEGER NOT NULL DEFAULT 0,
    lost INTEGER NOT NULL DEFAULT 0,
    duplicates INTEGER NOT NULL DEFAULT 0,
    rejects INTEGER NOT NULL DEFAULT 0,
    sessions INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE counters (
    id INTEGER PRIMARY KEY,
    node INTEGER NOT NULL,
    secret_hash BLOB NOT NULL,
    counter INTEGER NOT NULL DEFAULT 0,
    UNIQUE (node, secret_hash)
);
CREATE TABLE readings (
    id INTEGER PRIMARY KEY,
    node INTEGER NOT NULL,
    origin INTEGER NOT NULL,
    boot INTEGER,
    seq INTEGER,
    received REAL NOT NULL,
    previous INTEGER,
    senml TEXT,
    payload BLOB
);
CREATE UNIQUE INDEX identity ON readings (node, boot, seq, origin);
CREATE TABLE rejects (cause TEXT PRIMARY KEY, count INTEGER NOT NULL);
CREATE TABLE marks (name TEXT PRIMARY KEY, reading INTEGER, place TEXT NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
COMMIT;
"""

#: By the version that each starts from.
_MIGRATIONS = {
    1: """
ALTER TABLE nodes ADD COLUMN listed INTEGER NOT NULL DEFAULT 1;
ALTER TABLE nodes ADD COLUMN session INTEGER;
ALTER TABLE nodes ADD COLUMN nonce INTEGER;
ALTER TABLE nodes ADD COLUMN record INTEGER;
ALTER TABLE nodes ADD COLUMN batch INTEGER;
ALTER TABLE nodes ADD COLUMN anew INTEGER NOT NULL DEFAULT 0;
ALTER TABLE counters ADD COLUMN unrecorded INTEGER NOT NULL DEFAULT 0;
UPDATE counters SET unrecorded = counter;
CREATE TABLE sealed (origin INTEGER, mac INTEGER, PRIMARY KEY (origin, mac)) WITHOUT ROWID;
DROP INDEX identity;
CREATE INDEX numbers ON readings (node, boot, seq);
UPDATE readings SET origin = 0 WHERE origin < 0;
CREATE TABLE commands (
    id INTEGER PRIMARY KEY,
    node INTEGER NOT NULL,
    name TEXT NOT NULL,
    token INTEGER NOT NULL,
    content TEXT NOT NULL,
    source TEXT NOT NULL,
    queued REAL NOT NULL,
    expires REAL,
    state TEXT NOT NULL DEFAULT 'waiting',
    error TEXT,
    finished REAL,
    published INTEGER NOT NULL DEFAULT 0,
    UNIQUE (node, name)
);
CREATE INDEX open_commands ON commands (node, id) WHERE finished IS NULL;
CREATE INDEX unpublished ON commands (id) WHERE source = 'mqtt' AND published = 0;
CREATE TABLE firmware (
    node INTEGER PRIMARY KEY,
    board TEXT NOT NULL,
    version TEXT NOT NULL,
    hash BLOB NOT NULL,
    trial INTEGER NOT NULL,
    room INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    reported REAL NOT NULL
);
CREATE TABLE rollouts (
    id INTEGER PRIMARY KEY,
    version TEXT NOT NULL,
    board TEXT NOT NULL,
    hash BLOB NOT NULL,
    size INTEGER NOT NULL,
    token INTEGER NOT NULL,
    first INTEGER NOT NULL,
    at_once INTEGER NOT NULL,
    tolerance INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'running',
    reason TEXT,
    created REAL NOT NULL
);
CREATE TABLE images (rollout INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE updates (
    rollout INTEGER NOT NULL,
    node INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    received INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    changed REAL,
    PRIMARY KEY (node, rollout)
) WITHOUT ROWID;
CREATE INDEX progress ON updates (rollout, state);
""",
}


class StoreError(OSError):
    """The store cannot be opened, read or written; the message names it."""


def connect(path: Path, writable: bool) -> sqlite3.Connection:
    """A writer makes the tables in an empty file, and migrates those of an earlier version.

    Any other file is refused, and left as it is.
    """
    address = f"{path.resolve().as_uri()}?mode={'rw' if writable else 'ro'}"
    try:
        db = sqlite3.connect(
            address, _BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
    except sqlite3.Error as error:
        raise StoreError(f"{path}: {error}") from error
    try:
        _prepare(db, writable)
    except (sqlite3.Error, ValueError) as error:
        db.close()
        raise StoreError(f"{path}: {error}") from error
    return db


def _prepare(db: sqlite3.Connection, writable: bool) -> None:
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    fresh = writable and (application, version, tables) == (0, 0, 0)
    if not fresh and application != APPLICATION_ID:
        raise ValueError("it is not the store of an ntru gateway")
    if version in _MIGRATIONS and not writable:
        raise ValueError(f"its schema has version {version}: run the gateway once, to migrate it")
    if not fresh and version not in (VERSION, *_MIGRATIONS):
        raise ValueError(f"its schema has version {version}, and this program knows {VERSION}")
    if writable:
        db.execute("PRAGMA journal_mode = WAL")
        # In WAL mode only FULL has a commit on the disk when it returns.
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA cache_size = -16000")
        db.execute("PRAGMA wal_autocheckpoint = 4000")
    if fresh:
        db.executescript(_TABLES)
    for step in range(version or 1, VERSION):
        db.executescript(
            f"BEGIN IMMEDIATE; {_MIGRATIONS[step]} PRAGMA user_version = {step + 1}; COMMIT;"
        )
