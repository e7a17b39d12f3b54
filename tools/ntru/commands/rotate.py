# SPDX-License-Identifier: Apache-2.0
"""Give a Linux gateway a new key for each of its parameter sets, even while it runs.

The gateway sends the new key to each node that has sessions, and still takes the old ones.
Later, --retire deletes the old keys, unless a node may still need one.

example:
  ntru rotate fleet
  ntru rotate fleet --retire
"""

import argparse
from contextlib import closing
from pathlib import Path

from ntru import console, keys
from ntru.fleet import enrolment
from ntru.fleet import folder as fleet
from ntru.fleet.index import Index
from ntru.gateway.folder import STORE
from ntru.gateway.reader import Reader


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("--retire", action="store_true", help="make no key, and delete all but the newest")
    add("--force", action="store_true", help="retire them even if that shuts nodes out")
    add("--db", type=Path, metavar="FILE", help=f"the store (default: FOLDER/{STORE})")


def _check_unused(folder: Path, store: Path, newest: list[keys.Key]) -> None:
    ids = {key.fingerprint[:8] for key in newest}
    moved = set()
    if store.exists():
        with Reader(store) as reader:
            moved = {node.id for node in reader.nodes() if node.key_id in ids}
    with closing(Index(folder)) as listed:
        behind = [node for node in listed if node not in moved and not listed[node].revoked]
    if behind:
        who = f"node {behind[0]}" + (f" and {len(behind) - 1:,} more" if behind[1:] else "")
        raise console.Failure(
            f"{who} may still need an old key: {store} shows no session with the new one. A node"
            " in sealed mode never changes its key. Wait, revoke them, or add --force"
        )


def _retire(book: fleet.Fleet, options: argparse.Namespace) -> None:
    newest = book.newest_keys()
    if len(newest) < len(book.own_keys) and not options.force:
        _check_unused(book.directory, options.db or book.directory / STORE, newest)
    deleted = list(map(str, book.retire_keys()))
    book.save()
    lines = [f"deleted {path}" for path in deleted] or ["there is no old key"]
    console.result({"deleted": deleted}, "\n".join(lines))


def _rotate(book: fleet.Fleet) -> None:
    made = [
        {"file": str(path), "set": key.set.name, "fingerprint": key.fingerprint}
        for path, key in book.rotate_keys().items()
    ]
    book.save()
    lines = [f"wrote {it['file']}: the {it['set']} key {it['fingerprint'][:8]}" for it in made]
    lines.append("Make a backup now: the earlier ones lack the key that the nodes will move to")
    console.result({"keys": made}, "\n".join(lines))


def run(options: argparse.Namespace) -> None:
    folder = options.folder
    if (options.force or options.db) and not options.retire:
        raise console.UsageError("--force and --db need --retire")
    if not ((folder / enrolment.FILE).exists() or fleet.is_raw(folder)):
        raise console.Failure(f"{folder} is not a gateway's folder: it has no {enrolment.FILE}")
    with fleet.opened(folder) as book:
        if not book.own_keys:
            raise console.Failure(f"{folder} has no private key called {enrolment.KEY_FILES}")
        if options.retire:
            _retire(book, options)
        else:
            _rotate(book)
