# SPDX-License-Identifier: Apache-2.0
"""A gateway's folder: its private keys and its enrolment list, which may change in service."""

import os
from collections.abc import Generator
from pathlib import Path

from ntru import console, keys, secretfiles
from ntru.fleet import enrolment, gateway_files, index
from ntru.fleet import folder as fleet
from ntru.fleet.enrolment import key_files
from ntru.fleet.index import Index
from ntru.keys import keyfiles

STORE = "gateway.db"

#: The private keys, the newest first, and the nodes.
Contents = tuple[list[bytes], Index]


def _warn_of_unserved(nodes: Index, own: list[keys.Key]) -> None:
    """On the link, such a node would only show as a count of rejects."""
    for set_name, first, count in nodes.outside(key.set.name for key in own):
        who = f"node {first}" + (f" and {count - 1:,} more" if count > 1 else "")
        why = f"the folder has no key of {set_name}" if set_name else "damaged public key"
        console.warn(f"{who} cannot shake hands: {why}")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen: object = None
        self._index: Index | None = None

    def _state(self) -> object:
        try:
            files = {
                each: each.stat() for each in (self.path / enrolment.FILE, *key_files(self.path))
            }
        except OSError:
            return None
        return [(each, s.st_ino, s.st_size, s.st_ctime_ns) for each, s in files.items()]

    def has_changed(self) -> bool:
        """Since the last reading, even if that failed."""
        is_lost = self._index is not None and self._index.is_replaced()
        return is_lost or self._state() != self._seen

    def read_again(self) -> None:
        """Count as changed."""
        self._seen = ()

    def _tidy(self, own: list[keys.Key], nodes: Index) -> None:
        """Take retired keys and deleted nodes out of the other files."""
        try:
            if files := gateway_files.outdated(self.path, own, nodes.values()):
                with secretfiles.locked(self.path, wait=False), secretfiles.batch(self.path) as new:
                    if not self.has_changed():
                        gateway_files.publish(self.path, new, files)
        except BlockingIOError:
            pass  # `ntru provision` is at work, and ends by doing the same.
        except (OSError, ValueError) as error:
            console.warn(f"cannot keep the files in {self.path} up to date: {error}")

    def _opened(self) -> Index:
        if self._index is None:
            needed = (self.path, *self.path.glob(index.FILE))
            self._index = Index(self.path, all(os.access(it, os.R_OK | os.W_OK) for it in needed))
        return self._index

    def reading(self) -> Generator[None, None, Contents]:
        """`read()` in short steps."""
        self._seen = self._state()
        if self._index is not None and self._index.is_replaced():
            self._index = None
        if fleet.is_raw(self.path):
            key, listed = fleet.read_raw(self.path)
            (nodes := Index(self.path, kept=False)).fill(listed)
            return [key.blob], nodes
        if not (self.path / enrolment.FILE).exists():
            raise ValueError(
                f"{self.path} has no {enrolment.FILE}: make the folder with `ntru provision`,"
                " or to try things out with `ntru simulate`"
            )
        own = [keyfiles.read_private(path) for path in key_files(self.path)]
        if not own:
            raise ValueError(f"{self.path} has no private key called {enrolment.KEY_FILES}")
        nodes = self._opened()
        yield from nodes.follow()
        if nodes.is_partial():
            enrolment.warn_of_part(nodes.list, len(nodes))
        else:
            self._tidy(own, nodes)
        yield
        _warn_of_unserved(nodes, own)
        return [key.blob for key in own], nodes

    def read(self) -> Contents:
        steps = self.reading()
        try:
            while True:
                next(steps)
        except StopIteration as end:
            contents: Contents = end.value
            return contents
