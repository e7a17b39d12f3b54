# SPDX-License-Identifier: Apache-2.0
"""The enrolment list in SQLite, so that nobody need read or hold all of a long one.

The list is the truth, and the index follows it. It also remembers the nodes that a list lacks if
that is cut short. It has a rollback journal, and so is one file that can be copied with its folder.
"""

import itertools
import json
import os
import sqlite3
import time
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ntru import console, keys, secretfiles
from ntru.fleet import enrolment
from ntru.fleet.enrolment import Enrolment

FILE = "enrolment.db"

_VERSION = 1
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS list (one INTEGER PRIMARY KEY, stamp, lacking, partial, nodes);
INSERT OR IGNORE INTO list VALUES (1, '', NULL, 1, '[]');
CREATE TABLE IF NOT EXISTS nodes (
    node INTEGER PRIMARY KEY, line, standing, name, secret, revoked, set_name);
CREATE TABLE IF NOT EXISTS keys (node INTEGER PRIMARY KEY, public_key);
PRAGMA user_version = {_VERSION};
COMMIT;
"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_PATIENT_SECONDS, _HURRIED_MS = 600, 10
#: Two changes to a file within this time may get the same time stamp.
_TICK_NS = 20_000_000
#: Nodes in one step of a long job: some milliseconds.
_STEP = 500
#: The bytes of a public key that name its set.
_KEY_HEAD = 5
#: A longer list grows in place. A shorter one is replaced whole, which is quick enough.
_REWRITE_MAX = 1 << 20


class _Damaged(OSError):
    """The file has been deleted."""


class Row(NamedTuple):
    """A node, without its public key."""

    node: int
    #: Digests of its line, and of all that a session rests on.
    line: int
    standing: int
    name: str
    secret: bytes
    revoked: bool


def _stamp(path: Path) -> str:
    it = path.stat()
    return f"{it.st_ino} {it.st_size} {it.st_mtime_ns} {it.st_ctime_ns}"


def _stops_early(nodes: Collection[int], last: Sequence[int]) -> bool:
    """For a list with no end line. To lack only the last node is how deleting that one looks."""
    is_start = all(now == then for now, then in zip(nodes, last, strict=False))
    return is_start and len(last) - len(nodes) > (1 if nodes else 0)


def was_filled(folder: Path) -> bool:
    """Whether the folder has the index of a list, though the list itself may be gone."""
    if not (folder / FILE).exists():
        return False
    with closing(Index(folder)) as index:
        return not index.is_partial()


class Index(Mapping[int, Enrolment]):
    """By id, in the list's order, as of the last `follow()`.

    Trouble with the index raises OSError; BlockingIOError if another process is writing it.
    """

    def __init__(self, folder: Path, kept: bool = True) -> None:
        """Unless it is `kept`, it lies in a temporary file with no name."""
        self.list, self._path = folder / enrolment.FILE, folder / FILE if kept else None
        self._is_new = kept and not (folder / FILE).exists()
        self._sets: dict[tuple[bytes, int], str] = {}
        try:
            self._open()
        except _Damaged:
            self._open()

    def _open(self) -> None:
        if self._path:
            with suppress(FileExistsError):
                made = os.open(self._path, os.O_CREAT | os.O_EXCL, secretfiles.PRIVATE)
                secretfiles.give_to_owner(made, self._path.parent)
                os.close(made)
            self._inode = self._path.stat().st_ino
        with self._explained():
            self._db = sqlite3.connect(self._path or "", _PATIENT_SECONDS, isolation_level=None)
            self._db.executescript("PRAGMA page_size = 16384; PRAGMA secure_delete = ON")
            if (version := self._db.execute("PRAGMA user_version").fetchone()[0]) == 0:
                self._db.executescript(_TABLES)
            elif version != _VERSION:
                raise ValueError(f"{self._path} has version {version}: upgrade ntru, or delete it")

    def close(self) -> None:
        """A list that was never read leaves no index behind."""
        with suppress(OSError):
            if self._path and self._is_new and not self._one("SELECT stamp != '' FROM list"):
                self._path.unlink()
        self._db.close()

    def hurry(self) -> None:
        """Wait no longer for other processes than a gateway in service can."""
        self._db.execute(f"PRAGMA busy_timeout = {_HURRIED_MS}")

    def is_replaced(self) -> bool:
        """Whether its file has been deleted, or another has taken its name."""
        try:
            return self._path is not None and self._path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            name = self._path or f"the index of {self.list}"
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _DAMAGED and self._path and not self.is_replaced():
                self._path.unlink()
                raise _Damaged(f"{name} was damaged, and is made anew: try again") from None
            kind = BlockingIOError if code == sqlite3.SQLITE_BUSY else OSError
            raise kind(f"{name}: {error}") from None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def _all(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    def _one(self, query: str) -> int:
        return int(self._all(query)[0][0])

    def __getitem__(self, node: int) -> Enrolment:
        query = """SELECT name, secret, public_key, revoked FROM nodes JOIN keys USING (node)
            WHERE node = ?"""
        for name, secret, public_key, revoked in self._all(query, node):
            return Enrolment(node, name, secret, public_key, bool(revoked))
        raise KeyError(node)

    def __iter__(self) -> Iterator[int]:
        nodes: list[int] = json.loads(self._all("SELECT nodes FROM list")[0][0])
        return iter(nodes)

    def __len__(self) -> int:
        return self._one("SELECT count(*) FROM nodes")

    def active(self) -> int:
        """How many are not revoked."""
        return self._one("SELECT count(*) FROM nodes WHERE NOT revoked")

    def is_partial(self) -> bool:
        """Whether the list is cut short, and was never seen whole."""
        return bool(self._one("SELECT partial FROM list"))

    def outside(self, sets: Iterable[str]) -> list[tuple[str, int, int]]:
        """Each other set of nodes' keys, with its first node and its count. "" is a damaged key."""
        query = """SELECT set_name, min(node), count(*) FROM nodes
            WHERE set_name NOT NULL AND NOT revoked AND NOT instr(?, json_quote(set_name))
            GROUP BY set_name ORDER BY 2"""
        return [(it[0], it[1], it[2]) for it in self._all(query, json.dumps(list(sets)))]

    def differences(self, lines: Mapping[int, int]) -> Iterator[tuple[list[int], list[Row]]]:
        """In steps: the ids of some nodes, and those of them whose line is not that in `lines`."""
        after = -1
        query = "SELECT {} FROM nodes WHERE node > ? ORDER BY node LIMIT ?"
        brief, full = query.format("node, line"), query.format(", ".join(Row._fields))
        while found := self._all(brief, after, _STEP):
            rows = []
            if any(lines.get(node) != line for node, line in found):
                found = self._all(full, after, _STEP)
                rows = [Row._make(row) for row in found if lines.get(row[0]) != row[1]]
            ids = [row[0] for row in found]
            yield ids, rows
            after = max(ids, default=after)

    def _set_of(self, key: bytes) -> str:
        """Its name, or "". A key has no checksum, so its head and length tell what can be told."""
        shape = key[:_KEY_HEAD], len(key)
        if shape not in self._sets and (its_set := keys.set_of_public(key)):
            self._sets[shape] = its_set.name
        return self._sets.get(shape, "")

    def _put(self, nodes: Sequence[tuple[int, Enrolment]]) -> None:
        rows = []
        for line, (node, name, secret, key, revoked) in nodes:
            standing = enrolment.digest(bytes([revoked]) + secret + (key or b""))
            rows.append((node, line, standing, name, secret, revoked, key and self._set_of(key)))
        self._db.executemany("REPLACE INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        blobs = ((each.node, each.public_key) for _, each in nodes)
        self._db.executemany("REPLACE INTO keys VALUES (?, ?)", blobs)

    def _describe(
        self, stamp: str, nodes: Iterable[int], lacking: int | None, partial: bool
    ) -> None:
        """`lacking` counts the nodes that mend a list; it is None for one that is not mended."""
        values = (stamp, lacking, partial, json.dumps(list(nodes)))
        self._db.execute("REPLACE INTO list VALUES (1, ?, ?, ?, ?)", values)

    def _is_current(self) -> bool:
        return bool(self._all("SELECT 1 FROM list WHERE stamp = ?", _stamp(self.list)))

    def _scan(self) -> Iterator[None]:
        if 0 <= time.time_ns() - self.list.stat().st_ctime_ns < _TICK_NS:
            time.sleep(_TICK_NS / 1e9)
        stamp, last, scan = _stamp(self.list), list(self), enrolment.Scan(self.list)
        known: dict[int, int] = {}
        rows = self._db.execute("SELECT line, node FROM nodes")
        while some := rows.fetchmany(10 * _STEP):
            known.update(some)
            yield
        lines = scan.lines(known)
        while some := list(itertools.islice(lines, _STEP)):
            self._put([(line, entry) for line, entry in some if entry])
            yield
        is_cut = scan.cut or (not scan.closed and _stops_early(scan.nodes, last))
        if is_cut and not self.is_partial():
            nodes = dict.fromkeys(last) | scan.nodes
            self._describe(stamp, nodes, len(nodes) - len(scan.nodes), partial=False)
            return
        for table in ("nodes", "keys"):
            gone = ((node,) for node in last if node not in scan.nodes)
            self._db.executemany(f"DELETE FROM {table} WHERE node = ?", gone)
        if scan.cut and not scan.nodes:
            raise ValueError(enrolment.cut_short(self.list))
        self._describe(stamp, scan.nodes, None, scan.cut)

    def follow(self) -> Generator[None, None, None]:
        """Catch up with the list, in short steps. One with a fault raises ValueError."""
        if not self._is_current():
            with self._writing():
                if not self._is_current():
                    yield from self._scan()
        for (lacking,) in self._all("SELECT lacking FROM list WHERE lacking NOT NULL"):
            problem = enrolment.cut_short(self.list)
            console.warn(f"{problem}. Keeping the {lacking:,} nodes that it lacks")

    def follow_whole(self) -> None:
        """For whoever is to write: no node may be unknown."""
        for _ in self.follow():
            pass
        if self.is_partial():
            raise ValueError(enrolment.cut_short(self.list))

    def _can_grow(self) -> bool:
        if not self.list.exists() or self._one("SELECT lacking NOT NULL FROM list"):
            return False
        with self.list.open("rb") as file:
            status, end = os.fstat(file.fileno()), b"\n" + enrolment.END_LINE
            return (
                status.st_size > _REWRITE_MAX
                and status.st_nlink == 1  # Another link may be a backup.
                and file.read(len(enrolment.HEADER_LINE)) == enrolment.HEADER_LINE
                and os.pread(file.fileno(), len(end), status.st_size - len(end)) == end
            )

    @contextmanager
    def _grown(self, lines: bytes) -> Iterator[None]:
        """After a power cut the list is at worst cut short, behind the nodes that it had."""
        with self.list.open("r+b", buffering=0) as file:
            at = file.seek(-len(enrolment.END_LINE), os.SEEK_END)

            def end_with(data: bytes) -> None:
                file.truncate(file.seek(at))
                while data:
                    data = data[file.write(data) :]
                os.fsync(file.fileno())

            try:
                end_with(lines + enrolment.END_LINE)
                yield
            except BaseException:
                end_with(enrolment.END_LINE)
                raise

    @contextmanager
    def changed(self, nodes: Iterable[Enrolment], batch: secretfiles.Batch) -> Iterator[None]:
        """Add or replace these nodes, here at once and then in the list. Publish `batch` within."""
        self._db.execute("PRAGMA cache_spill = OFF")  # A gateway can then read until the commit.
        with self._writing():
            if self.list.exists() and not self._is_current():
                raise ValueError(f"{self.list} has been edited meanwhile: run this again")
            before = {each: self.get(each.node) for each in nodes}
            lines = {it: enrolment.line_of(it) for it, old in before.items() if it != old}
            self._put([(enrolment.digest(line), each) for each, line in lines.items()])
            order = [*self, *(each.node for each in lines if before[each] is None)]
            grows = self._can_grow() and not any(before[each] for each in lines)
            self._describe("", order, None, partial=False)
            if grows:
                with self._grown(b"".join(lines.values())):
                    yield
            else:
                with batch.open(self.list, force=True) as file:
                    file.write(enrolment.HEADER_LINE)
                    file.writelines(enrolment.line_of(self[node]) for node in order)
                    file.write(enrolment.END_LINE)
                yield
            self._db.execute("UPDATE list SET stamp = ?", (_stamp(self.list),))

    def fill(self, nodes: Sequence[Enrolment]) -> None:
        """For a new index of a folder that has no list."""
        with self._writing():
            self._put([(enrolment.digest(enrolment.line_of(each)), each) for each in nodes])
            self._describe("", (each.node for each in nodes), None, partial=False)
