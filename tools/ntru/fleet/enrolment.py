# SPDX-License-Identifier: Apache-2.0
"""The Linux gateway's enrolment list: JSON lines, between one that names the format and an end."""

import base64
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from ntru import console

FILE = "enrolment.jsonl"
#: The gateway's private keys, beside the list.
KEY_FILES = "gateway*.key"

LINE_MAX, LINES_MAX, SIZE_MAX = 1 << 20, 2_000_000, 1 << 30

_HEADER = {"format": "ntru-enrolment", "version": 2}
#: It has no count, so that a node's line can be added or deleted by hand. Version 1 needs none.
_END = {"end": True}
_SECRET_SIZE = 32


class Enrolment(NamedTuple):
    node: int
    name: str
    secret: bytes
    #: A blob. Without one the node can only send sealed messages.
    public_key: bytes | None = None
    revoked: bool = False


class Listing(NamedTuple):
    path: Path
    nodes: list[Enrolment]
    #: Whether its last line is the end line.
    closed: bool
    #: Whether it is known to lack its end.
    cut: bool

    @property
    def problem(self) -> str:
        return f"{self.path} is cut short: its last line should be {json.dumps(_END)}"

    def whole(self) -> list[Enrolment]:
        if self.cut:
            raise ValueError(self.problem)
        return self.nodes


def dump(nodes: Iterable[Enrolment]) -> bytes:
    lines: list[object] = [_HEADER]
    lines += [
        {
            "node": each.node,
            "name": each.name,
            "revoked": each.revoked,
            "secret": each.secret.hex(),
            "public_key": each.public_key and base64.b64encode(each.public_key).decode(),
        }
        for each in nodes
    ]
    return "".join(json.dumps(line) + "\n" for line in (*lines, _END)).encode()


def _check_header(fields: dict[str, object]) -> None:
    if fields.get("format") != _HEADER["format"]:
        raise ValueError("this is not an enrolment list, as `ntru provision` writes one")
    if fields.get("version") not in (1, _HEADER["version"]):
        raise ValueError(f"the list has version {fields.get('version')!r}: upgrade ntru to read it")


def _entry(fields: dict[str, object]) -> Enrolment:
    if unknown := sorted(fields.keys() - set(Enrolment._fields)):
        raise ValueError(f"there is no field {unknown[0]!r}")  # A misspelt "revoked" must not pass.
    node, name, secret = fields.get("node"), fields.get("name", ""), fields.get("secret")
    key, revoked = fields.get("public_key"), fields.get("revoked", False)
    if type(node) is not int or not 0 <= node <= 0xFFFFFFFF:
        raise ValueError('"node" must be a 32-bit number')
    if not isinstance(name, str):
        raise ValueError('"name" must be a string')
    name.encode()  # JSON can spell half a surrogate pair, which nothing can store.
    if not isinstance(revoked, bool):
        raise ValueError('"revoked" must be true or false')
    if not isinstance(secret, str) or len(bytes.fromhex(secret)) != _SECRET_SIZE:
        raise ValueError(f'"secret" must be {_SECRET_SIZE} bytes in hex')
    if not isinstance(key, str | None):
        raise ValueError('"public_key" must be base64, or null')
    blob = base64.b64decode(key, validate=True) if key else None
    return Enrolment(node, name, bytes.fromhex(secret), blob, revoked)


def _lines(path: Path, file: IO[str]) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers."""
    for number, line in enumerate(iter(lambda: file.readline(LINE_MAX + 1), ""), 1):
        if len(line) > LINE_MAX:
            raise ValueError(f"{path}, line {number}: it is longer than {LINE_MAX >> 20} MB")
        if number > LINES_MAX:
            raise ValueError(f"{path} has more than {LINES_MAX:,} lines")
        if line.strip():
            yield number, line


def scan(path: Path) -> Listing:
    """Raises ValueError, naming the line. Public keys are decoded, but not validated."""
    nodes: dict[int, Enrolment] = {}
    version, ended, closed = None, False, False
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        if os.fstat(file.fileno()).st_size > SIZE_MAX:
            raise ValueError(f"{path} is larger than {SIZE_MAX >> 30} GB, so it is no list of ours")
        for number, line in _lines(path, file):
            try:
                fields = json.loads(line.encode())
                if not isinstance(fields, dict):
                    raise ValueError("a line must be a JSON object")
                if version is None:
                    _check_header(fields)
                    version = fields["version"]
                elif closed := fields == _END:
                    ended = True
                elif (entry := _entry(fields)).node in nodes:
                    raise ValueError(f"node {entry.node} is listed twice")
                else:
                    nodes[entry.node] = entry
            except json.JSONDecodeError as error:
                if not ended and line.startswith("{") and not line.endswith(("\n", "}")):
                    return Listing(path, list(nodes.values()), closed=False, cut=True)
                raise ValueError(f"{path}, line {number}: not JSON: {error.msg}") from None
            except UnicodeError:
                raise ValueError(f"{path}, line {number}: not UTF-8: save the list so") from None
            except (ValueError, RecursionError) as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
    return Listing(path, list(nodes.values()), closed, cut=version != 1 and not ended)


def copy_of(path: Path) -> Path:
    """Where the list is kept as it was when it was last whole."""
    return path.with_name(f"{path.stem}.whole.jsonl")


def _stops_early(nodes: list[Enrolment], last: list[Enrolment]) -> bool:
    """For a list with no end line. To lack only the last node is how deleting that one looks."""
    lacking = len(last) - len(nodes)
    is_start = all(now.node == then.node for now, then in zip(nodes, last, strict=False))
    return is_start and lacking > (1 if nodes else 0)


def mended(path: Path, last: list[Enrolment] | None = None) -> Listing:
    """A list that is cut short gets the nodes that it lacks from `last`, or else from its copy."""
    listing = scan(path)
    if listing.closed:
        return listing
    if last is None:
        if not copy_of(path).exists():
            return listing
        last = scan(copy_of(path)).whole()
    if not listing.cut and not _stops_early(listing.nodes, last):
        return listing
    nodes = {each.node: each for each in (*last, *listing.nodes)}
    lacking = len(nodes) - len(listing.nodes)
    console.warn(f"{listing.problem}. Keeping the {lacking:,} nodes that it lacks")
    return Listing(path, list(nodes.values()), closed=False, cut=False)


def served(listing: Listing) -> list[Enrolment]:
    """Of a list that nothing could mend, a part is better than none."""
    if listing.cut and listing.nodes:
        console.warn(
            f"{listing.problem}. Nodes beyond the first {len(listing.nodes):,} are unknown"
        )
        return listing.nodes
    return listing.whole()


def read(path: Path) -> list[Enrolment]:
    """For a reader that changes nothing. Raises OSError, or ValueError that names the line."""
    return served(mended(path))


def _generation(path: Path) -> int:
    found = re.search(r"\.([0-9]+)\.key$", path.name)
    return int(found[1]) if found else 0


def key_files(folder: Path) -> list[Path]:
    """The newest first: gateway.2.key, then gateway.key. A restore would upset the files' times."""
    return sorted(folder.glob(KEY_FILES), key=lambda it: (-_generation(it), it.stem))
