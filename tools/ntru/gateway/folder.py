# SPDX-License-Identifier: Apache-2.0
"""A gateway's folder: its private keys and its enrolment list, which may change in service."""

import filecmp
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from ntru import console, keys, secretfiles
from ntru.fleet import enrolment, gateway_files
from ntru.fleet import folder as fleet
from ntru.fleet.enrolment import key_files
from ntru.keys import keyfiles

STORE = "gateway.db"


def _warn_of_unserved(nodes: Iterable[enrolment.Enrolment], served: Collection[keys.Set]) -> None:
    """On the link, such a node would only show as a count of rejects."""
    unserved = defaultdict(list)
    for each in nodes:
        if each.public_key and not each.revoked:
            unserved[keys.set_of_public(each.public_key)].append(each.node)
    for its_set, ids in unserved.items():
        if its_set not in served:
            who = f"node {ids[0]}" + (f" and {len(ids) - 1:,} more" if ids[1:] else "")
            why = f"the folder has no key of {its_set.name}" if its_set else "damaged public key"
            console.warn(f"{who} cannot shake hands: {why}")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen: object = None
        #: The last whole list, while the folder has no copy of it.
        self._unsaved: list[enrolment.Enrolment] | None = None

    def _state(self) -> object:
        try:
            files = {
                each: each.stat() for each in (self.path / enrolment.FILE, *key_files(self.path))
            }
        except OSError:
            return None
        return [(each, s.st_ino, s.st_size, s.st_ctime_ns) for each, s in files.items()]

    def has_changed(self) -> bool:
        """Since the last `read()`, even if that failed."""
        return self._state() != self._seen

    def _tidy(self, own: list[keys.Key], nodes: list[enrolment.Enrolment]) -> None:
        """Copy the list, and take retired keys and deleted nodes out of the other files."""
        listed, self._unsaved = self.path / enrolment.FILE, nodes
        copy = enrolment.copy_of(listed)
        try:
            files = dict(gateway_files.outdated(self.path, own, nodes))
            if not (copy.exists() and filecmp.cmp(listed, copy, shallow=False)):
                files[copy.name] = enrolment.dump(nodes)
            if files:
                with secretfiles.locked(self.path, wait=False), secretfiles.batch(self.path) as new:
                    if self.has_changed():
                        return
                    gateway_files.publish(self.path, new, files)
            self._unsaved = None
        except BlockingIOError:
            pass  # `ntru provision` is at work, and ends by doing the same.
        except (OSError, ValueError) as error:
            console.warn(f"cannot keep the files in {self.path} up to date: {error}")

    def read(self) -> tuple[list[bytes], list[enrolment.Enrolment]]:
        """The private keys, the newest first, and the nodes."""
        self._seen = self._state()
        if fleet.is_raw(self.path):
            key, nodes = fleet.read_raw(self.path)
            return [key.blob], nodes
        if not (self.path / enrolment.FILE).exists():
            raise ValueError(
                f"{self.path} has no {enrolment.FILE}: make the folder with `ntru provision`,"
                " or to try things out with `ntru simulate`"
            )
        own = [keyfiles.read_private(path) for path in key_files(self.path)]
        if not own:
            raise ValueError(f"{self.path} has no private key called {enrolment.KEY_FILES}")
        listing = enrolment.mended(self.path / enrolment.FILE, self._unsaved)
        nodes = enrolment.served(listing)
        if not listing.cut:
            self._tidy(own, nodes)
        _warn_of_unserved(nodes, {key.set for key in own})
        return [key.blob for key in own], nodes
