# SPDX-License-Identifier: Apache-2.0
"""What a bridge reads from: a serial line, a pipe, or a file that may still grow."""

import hashlib
import os
import select
import stat
import time
from abc import ABC, abstractmethod
from pathlib import Path

from ntru.gateway.line import Line
from ntru.gateway.store import Mark, Store

_CHUNK = 1 << 16
_WAIT_SECONDS = 0.25


def _is_ready(descriptor: int | None) -> bool:
    return bool(select.select([] if descriptor is None else [descriptor], [], [], _WAIT_SECONDS)[0])


class Source(ABC):
    #: How many bytes are left, if that is known.
    size: int | None = None
    #: Whether a gateway is printing it now, and else whether it is a log from its first byte.
    live = False
    from_start = True

    @abstractmethod
    def read(self) -> bytes | None:
        """The next bytes: none after a short wait, and None at the end."""

    def taken(self, data: bytes) -> None:  # noqa: B027
        """These bytes, the next of those read, are in the transaction that is under way."""

    def answer(self, data: bytes) -> None:  # noqa: B027
        """Only a serial line has a way back."""

    @abstractmethod
    def close(self) -> None: ...


class Serial(Source):
    live, from_start = True, False

    def __init__(self, name: str, baud: int) -> None:
        self._line = Line(name, baud)

    def read(self) -> bytes:
        return self._line.read() if _is_ready(self._line.descriptor()) else b""

    def answer(self, data: bytes) -> None:
        self._line.write(data)

    def close(self) -> None:
        self._line.close()


class Pipe(Source):
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def read(self) -> bytes | None:
        return (os.read(self._descriptor, _CHUNK) or None) if _is_ready(self._descriptor) else b""

    def close(self) -> None:
        os.close(self._descriptor)


class File(Source):
    """Carries on where the last run ended, if the file still starts as it did then."""

    def __init__(self, path: Path, store: Store, follow: bool) -> None:
        self._path, self._store, self._follow = path, store, follow
        self._name = f"input {path.resolve()}"
        self._file = path.open("rb", buffering=0)
        self._length, self._hash = 0, hashlib.sha256()
        self._replaced = False
        for name in [self._name, *self._moved()]:
            if self.from_start and (mark := store.mark(name)) is not None:
                self._resume(*mark.place)
        if not follow:
            self.size = os.fstat(self._file.fileno()).st_size - self._length

    def _moved(self) -> list[str]:
        """The marks of files that are no longer where they were. This may be one of them."""
        rows = self._store.execute("SELECT name FROM marks WHERE name LIKE 'input /%'")
        return [name for (name,) in rows if not os.path.exists(name.removeprefix("input "))]

    def _resume(self, length: int, digest: str) -> None:
        while data := self._file.read(min(length - self._file.tell(), 1 << 20)):
            self._hash.update(data)
        if self._hash.hexdigest() == digest:
            self._length, self.from_start = length, length == 0
        else:
            self._hash = hashlib.sha256()
            self._file.seek(0)

    def _is_replaced(self) -> bool:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return False
        same = os.path.samestat(status, os.fstat(self._file.fileno()))
        return not same or status.st_size < self._file.tell()

    def read(self) -> bytes | None:
        if self._replaced:
            self._file.close()
            self._file = self._path.open("rb", buffering=0)
            self._length, self._hash, self._replaced = 0, hashlib.sha256(), False
        replaced = self._follow and self._is_replaced()
        if data := self._file.read(_CHUNK):
            return data
        if replaced:
            self._replaced = True
            return b"\n"  # It ends whatever the old file left unfinished.
        if not self._follow:
            return None
        time.sleep(_WAIT_SECONDS)
        return b""

    def taken(self, data: bytes) -> None:
        self._length += len(data)
        self._hash.update(data)
        self._store.set_mark(self._name, Mark(None, (self._length, self._hash.hexdigest())))

    def close(self) -> None:
        self._file.close()


def is_port(name: str) -> bool:
    """A device may be plugged in later. Any other name that is missing raises OSError."""
    if "://" in name or (name.startswith("/dev/") and not os.path.exists(name)):
        return True
    return name != "-" and stat.S_ISCHR(os.stat(name).st_mode)


def opened(name: str, store: Store, baud: int, follow: bool) -> Source:
    if name == "-":
        return Pipe(os.dup(0))
    if is_port(name):
        return Serial(name, baud)
    if stat.S_ISFIFO(os.stat(name).st_mode):
        # Linux tells of a pipe's end only once a writer has come and gone.
        return Pipe(os.open(name, os.O_RDONLY | os.O_NONBLOCK))
    return File(Path(name), store, follow)
