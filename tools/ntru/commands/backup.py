# SPDX-License-Identifier: Apache-2.0
"""Copy a gateway's folder, with its keys, its list and its store, even while the gateway runs.

BACKUP is a new folder, which appears whole or not at all, and is as secret as the first. To
restore it, stop the gateway, move its folder away, and put a copy of BACKUP in its place.
The images under nodes/ are left out, since each may be flashed only once.

example:
  ntru backup fleet /mnt/backups/fleet-2027-03-01
"""

import argparse
import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ntru import console, secretfiles
from ntru.fleet import enrolment
from ntru.fleet import folder as fleet
from ntru.gateway import schema
from ntru.gateway.control import commands
from ntru.gateway.folder import STORE

_SQLITE = b"SQLite format 3\0"
#: The ends of the names of files that belong to an open database.
_BESIDE_DATABASES = ("-wal", "-shm", "-journal", "-lock")
_BUSY_SECONDS = 600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("backup", type=Path, metavar="BACKUP")
    text = f"the store, if the gateway runs with --db; it becomes BACKUP/{STORE}"
    parser.add_argument("--db", type=Path, metavar="FILE", help=text)


def _files(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        stem, dash, end = path.name.rpartition("-")
        if dash + end in _BESIDE_DATABASES and (folder / stem).is_file():
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path.name == "nodes" or secretfiles.is_staging(path)):
            yield from _files(path)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    target.touch(secretfiles.PRIVATE)
    with source.open("rb") as file:
        is_database = file.read(len(_SQLITE)) == _SQLITE
    if not is_database:
        shutil.copyfile(source, target)
        return
    address = f"{source.resolve().as_uri()}?mode=ro"
    try:
        with (
            closing(sqlite3.connect(address, _BUSY_SECONDS, uri=True)) as old,
            closing(sqlite3.connect(target)) as new,
        ):
            old.backup(new)  # In one step, and so of one moment.
            if (verdict := new.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(f"it is damaged: {verdict}")
            kind = new.execute("SELECT * FROM pragma_application_id, pragma_user_version")
            if kind.fetchall() == [(schema.APPLICATION_ID, schema.VERSION)]:
                with new:
                    commands.mark_backup(new)
    except sqlite3.Error as error:
        raise console.Failure(f"cannot back up {source}: {error}") from None


def run(options: argparse.Namespace) -> None:
    folder, backup = options.folder, options.backup
    if not ((folder / enrolment.FILE).exists() or fleet.is_raw(folder)):
        raise console.Failure(f"{folder} is not a gateway's folder: it has no {enrolment.FILE}")
    if backup.resolve().is_relative_to(folder.resolve()):
        raise console.Failure(f"{backup} is within {folder}: choose a place outside it")
    if os.path.lexists(backup):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(backup))
    store = options.db or folder / STORE
    has_store = options.db is not None or store.exists()
    with secretfiles.new_directory(backup) as new:
        if has_store:
            _copy(store, new / STORE)
        with secretfiles.locked(folder):
            for path in _files(folder):
                if path.resolve() not in (store.resolve(), (folder / STORE).resolve()):
                    _copy(path, new / path.relative_to(folder))
        sizes = [path.stat().st_size for path in new.rglob("*") if path.is_file()]
    if not has_store:
        console.warn(f"{folder} has no {STORE}, so the backup has no readings. --db names a store")
    facts = {"backup": str(backup), "files": len(sizes), "bytes": sum(sizes), "store": has_store}
    console.result(facts, f"wrote {backup}: {len(sizes):,} files, {sum(sizes) / 1e6:,.1f} MB")
