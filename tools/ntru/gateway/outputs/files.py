# SPDX-License-Identifier: Apache-2.0
"""Readings to a file, each exactly once."""

import fcntl
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ntru import console
from ntru.gateway.outputs import marks
from ntru.gateway.outputs.base import BATCH, Output
from ntru.gateway.outputs.formats import Format
from ntru.gateway.reader import Reading
from ntru.gateway.store import Mark, Store

_IDLE_SECONDS = 0.5
_BLOCK = 1 << 20
#: From the start of a line in either format, as far as `received`. No quoted text can match.
_HEAD = re.compile(
    rb'^(?:\{"id":)?(\d{1,18}),(?:"node":.*?"received":|\d+,"(?:[^"]|"")*+",[^,]*,[^,]*,)'
    rb'"([-0-9T:.]+Z)"',
    re.MULTILINE,
)
_HEAD_MAX = 1 << 16


def _write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def _heads(descriptor: int) -> Iterator[tuple[int, int, bytes]]:
    """The offset, id and time of arrival in each line, from the last to the first."""
    end = os.fstat(descriptor).st_size
    while end > 0:
        start = max(end - _BLOCK, 0)
        block = os.pread(descriptor, end - start + _HEAD_MAX, start)
        # Only the next block can tell whether a line starts at this one's first byte.
        for found in reversed(list(_HEAD.finditer(block, 1 if start else 0))):
            if start + found.start() <= end:
                yield start + found.start(), int(found[1]), found[2]
        end = start


class File(Output):
    """The file's last reading says where to go on; only a rotated file needs the mark for that.

    So the file, the store or both may be moved, or put back from a backup. What a crash left
    unfinished is completed, and nothing is ever cut off.
    """

    def __init__(self, path: Path, form: Format) -> None:
        super().__init__(f"{form.name} {path.resolve()}", str(path))
        self._path, self._format = path, form
        self._descriptor = -1
        self._inode = self._length = 0

    def identify(self, store: Store) -> None:
        """In the store's folder it goes by its path from there, which a move does not change."""
        path, folder = self._path.resolve(), store.path.resolve().parent
        if path.is_relative_to(folder):
            absolute, self.name = self.name, f"{self._format.name} ./{path.relative_to(folder)}"
            marks.rename(store, absolute, self.name)

    def _begin(self, place: Any) -> None:
        self._inode, self._length = place or (0, 0)
        try:
            self._open()
        except OSError:
            self._disconnect()
            raise
        if place is None:
            self._succeed()

    def _succeed(self) -> None:
        """Take the place of the output that this file was, before it was moved or renamed."""
        last = next((number for _, number, _ in _heads(self._descriptor)), None)
        with self._store.transaction():
            for name, mark in marks.of_outputs(self._store).items():
                path = name.removeprefix(f"{self._format.name} ")
                if last is None or path in (name, "-") or (self._store.path.parent / path).exists():
                    continue
                alike = mark.place[0] == self._inode or Path(path).name == self._path.name
                if alike and last >= (mark.reading or 0):
                    marks.forget(self._store, name)

    def _open(self) -> None:
        self._disconnect()
        allowed = self._store.path.stat().st_mode & 0o666 | 0o600
        self._descriptor = os.open(self._path, os.O_RDWR | os.O_APPEND | os.O_CREAT, allowed)
        status = os.fstat(self._descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(f"{self._path} is not a plain file; for a pipe, write to -")
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OSError(f"another gateway or bridge writes to {self._path}") from None
        start = self._format.start
        if not start.startswith(os.pread(self._descriptor, len(start), 0)):
            raise OSError(f"{self._path} holds something else than readings as {self._format.name}")
        if status.st_mode & 0o066 & ~allowed:
            self._restrict(status.st_mode & allowed)
        if status.st_ino != self._inode or status.st_size < self._length:
            self._inode, self._length = status.st_ino, status.st_size
        self._find_place()
        self._save()

    def _restrict(self, mode: int) -> None:
        try:
            os.fchmod(self._descriptor, mode)
        except OSError as error:  # Another user's file, or a file system without modes.
            console.warn(f"cannot make {self._path} as private as the store: {error.strerror}")

    def _stored(self, number: int, received: bytes) -> Reading | None:
        """The reading of a line, unless that came from another store, or was lost with one."""
        with self._store.transaction():
            readings = self._store.after(number - 1, 1)
        head = _HEAD.match(self._format.render(readings))
        return readings[0] if head and (int(head[1]), head[2]) == (number, received) else None

    def _find_place(self) -> None:
        """Go on behind the last reading that both the file and the store have, if there is one."""
        with self._store.transaction():
            oldest, newest = marks.oldest(self._store), self._store.newest()
        found, start = None, 0
        for offset, number, received in _heads(self._descriptor) if newest else ():
            if found is not None and number != found.id:
                break
            found = found or (self._stored(number, received) if number <= newest else None)
            start = offset
            if found is None and number <= max(self.delivered, oldest):
                break
        if found is None:
            return
        data = self._format.render([found])
        there = os.pread(self._descriptor, len(data), start)
        self._length = os.fstat(self._descriptor).st_size
        if data.startswith(there):
            _write(self._descriptor, data[len(there) :])
            self.delivered, self._length = found.id, start + len(data)
        else:  # Its node has been renamed. A line that was cut short is written again.
            self.delivered = found.id if self._starts_line(self._length) else found.id - 1

    def _disconnect(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
        self._descriptor = -1

    def _secure(self) -> Mark:
        os.fsync(self._descriptor)
        return Mark(self.delivered, (self._inode, self._length))

    def _is_rotated(self) -> bool:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return True
        return status.st_ino != self._inode or status.st_size < self._length

    def _append(self, data: bytes) -> None:
        there = os.pread(self._descriptor, len(data) + len(self._format.header), self._length)
        whole = self._format.header + data if self._length == 0 else data
        if whole.startswith(there[: len(whole)]) and self._starts_line(self._length):
            _write(self._descriptor, whole[len(there) :])
            self._length += len(whole)
            return
        # Someone else has written here, or this store did before it was put back from a backup.
        end = os.fstat(self._descriptor).st_size
        _write(self._descriptor, data if self._starts_line(end) else b"\n" + data)
        self._length = os.fstat(self._descriptor).st_size

    def _starts_line(self, offset: int) -> bool:
        return offset == 0 or os.pread(self._descriptor, 1, offset - 1) == b"\n"

    def _step(self) -> None:
        readings = self._next(self.delivered, BATCH)
        if not readings:
            self._wait(_IDLE_SECONDS)
            return
        with self._store.transaction():  # Rendering beside the gateway's commit would starve it.
            data = self._format.render(readings)
        if self._descriptor >= 0 and self._is_rotated():
            self._save()
            self._disconnect()
        if self._descriptor < 0:
            self._open()  # It may find another place to go on from.
            return
        self._append(data)
        self.delivered = readings[-1].id
        self._is_well()
