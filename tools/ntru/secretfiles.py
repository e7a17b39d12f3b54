# SPDX-License-Identifier: Apache-2.0
"""Writes files that hold secrets: for their owner alone, whole or not at all, never unasked."""

import errno
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

PRIVATE, PUBLIC = 0o600, 0o666  # The umask applies to both.

_STAGING = ".ntru-partial-"
#: An empty file, which shows that a staging folder's owner has taken its lock.
_LOCKED = "00"


@contextmanager
def _opened(directory: Path) -> Iterator[int]:
    descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def locked(directory: Path, wait: bool = True) -> Iterator[None]:
    """Keep other writers out: two runs at once would mix their keys.

    Without `wait`, raises BlockingIOError if there is one.
    """
    with _opened(directory) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


def try_lock(descriptor: int) -> bool:
    """Lock an open file until it is closed, unless another process has."""
    with suppress(BlockingIOError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def make_directory(directory: Path) -> None:
    if directory.exists() and not directory.is_dir():
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), str(directory))
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)


def give_to_owner(descriptor: int, directory: Path) -> None:
    """What root writes into a service's folder, the service must still be able to read."""
    if os.geteuid() == 0:
        owner = directory.stat()
        with suppress(PermissionError):  # FAT has no owners.
            os.fchown(descriptor, owner.st_uid, owner.st_gid)


def check_free(path: Path, force: bool) -> None:
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if os.path.lexists(path) and not force:
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))


class Batch:
    """Files that are all on the disk before any takes its name, so a full disk replaces none."""

    def __init__(self, staging: Path, for_owner: bool) -> None:
        self._staging, self._for_owner = staging, for_owner
        self._files: list[tuple[Path, Path, bool]] = []

    @contextmanager
    def open(self, path: Path, force: bool = False, mode: int = PRIVATE) -> Iterator[IO[bytes]]:
        """Only with `force` may `path` exist already."""
        check_free(path, force)
        staged = self._staging / str(len(self._files))
        # A file with no name vanishes with its writer, even after a kill or a power cut.
        try:
            descriptor, named = os.open(self._staging, os.O_TMPFILE | os.O_WRONLY, mode), False
        except OSError:  # FAT and NFS have none.
            descriptor, named = os.open(staged, os.O_CREAT | os.O_EXCL | os.O_WRONLY, mode), True
        with open(descriptor, "wb") as file:
            if self._for_owner:
                give_to_owner(descriptor, self._staging.parent)
            yield file
            file.flush()
            os.fsync(descriptor)
            if not named:  # Only with a dir_fd does os.link() follow the symbolic link.
                os.link(f"/proc/self/fd/{descriptor}", staged, src_dir_fd=descriptor)
        self._files.append((staged, path, force))

    def add(self, path: Path, content: bytes, force: bool = False, mode: int = PRIVATE) -> None:
        with self.open(path, force, mode) as file:
            file.write(content)

    def publish(self) -> None:
        """In the order of adding. Hold locked() on the directory."""
        for _, path, force in self._files:
            check_free(path, force)
        for staged, path, _ in self._files:
            staged.replace(path)
        for directory in {path.parent for _, path, _ in self._files}:
            _sync(directory)


def is_staging(path: Path) -> bool:
    return path.name.startswith(_STAGING)


def clear_abandoned(directory: Path) -> None:
    """Delete the secrets that a killed process had staged. A live one holds its folder's lock."""
    for staging in directory.glob(f"{_STAGING}*"):
        with suppress(OSError), _opened(staging) as descriptor:
            names = os.listdir(descriptor)  # If there are none, its owner may be about to lock it.
            if names and all(name.removesuffix(".hex").isdigit() for name in names):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(staging)


@contextmanager
def _staging(directory: Path) -> Iterator[Path]:
    clear_abandoned(directory)
    try:
        staging = tempfile.TemporaryDirectory(prefix=_STAGING, dir=directory)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(directory)) from None
    with staging as name, locked(Path(name)):
        Path(name, _LOCKED).touch()
        yield Path(name)


@contextmanager
def batch(directory: Path, for_owner: bool = False) -> Iterator[Batch]:
    """For files in or under `directory`. What is not published by the end is deleted.

    With `for_owner`, root gives them to the owner of `directory`.
    """
    with _staging(directory) as staging:
        yield Batch(staging, for_owner)


@contextmanager
def new_directory(directory: Path) -> Iterator[Path]:
    """A folder to fill, which takes this name only once all of it is on the disk."""
    with _staging(directory.parent) as staging:
        (filled := staging / "0").mkdir(0o700)
        yield filled
        for path in (*filled.rglob("*"), filled):
            _sync(path)
        filled.rename(directory)
        _sync(directory.parent)


@contextmanager
def briefly(directory: Path, image: bytes) -> Iterator[Path]:
    """A HEX file for another program to read, under `directory`, until the block ends."""
    with _staging(directory) as staging:
        (path := staging.absolute() / "0.hex").touch(PRIVATE)
        path.write_bytes(image)
        yield path


def write(directory: Path, files: Mapping[str, bytes], force: bool = False) -> None:
    """Write `files`, by name, with mode 0600. Only with `force` may one of them exist already."""
    make_directory(directory)
    with locked(directory), batch(directory) as staged:
        for name, content in files.items():
            staged.add(directory / name, content, force)
        staged.publish()
