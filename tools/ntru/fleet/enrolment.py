# SPDX-License-Identifier: Apache-2.0
"""The Linux gateway's enrolment list: JSON lines, between one that names the format and an end."""

import base64
import binascii
import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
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
HEADER_LINE, END_LINE = (f"{json.dumps(each)}\n".encode() for each in (_HEADER, _END))
_SECRET_SIZE = 32


class Enrolment(NamedTuple):
    node: int
    name: str
    secret: bytes
    #: A blob. Without one the node can only send sealed messages.
    public_key: bytes | None = None
    revoked: bool = False


_FIELDS = frozenset(Enrolment._fields)


def line_of(node: Enrolment) -> bytes:
    fields = {
        "node": node.node,
        "name": node.name,
        "revoked": node.revoked,
        "secret": node.secret.hex(),
        "public_key": node.public_key and base64.b64encode(node.public_key).decode(),
    }
    return f"{json.dumps(fields)}\n".encode()


def dump(nodes: Iterable[Enrolment]) -> bytes:
    return b"".join((HEADER_LINE, *map(line_of, nodes), END_LINE))


def digest(data: bytes) -> int:
    """64 bits, to tell whether something has changed."""
    return int.from_bytes(hashlib.sha256(data).digest()[:8], signed=True)


def cut_short(path: Path) -> str:
    return f"{path} is cut short: its last line should be {json.dumps(_END)}"


def warn_of_part(path: Path, count: int) -> None:
    """Of a list that nothing can mend, a part is better than none."""
    if not count:
        raise ValueError(cut_short(path))
    console.warn(f"{cut_short(path)}. Nodes beyond the first {count:,} are unknown")


def _check_header(fields: dict[str, object]) -> None:
    if fields.get("format") != _HEADER["format"]:
        raise ValueError("this is not an enrolment list, as `ntru provision` writes one")
    if fields.get("version") not in (1, _HEADER["version"]):
        raise ValueError(f"the list has version {fields.get('version')!r}: upgrade ntru to read it")


def _entry(fields: dict[str, object]) -> Enrolment:
    if not _FIELDS.issuperset(fields):  # A misspelt "revoked" must not pass.
        raise ValueError(f"there is no field {min(fields.keys() - _FIELDS)!r}")
    node, name, secret = fields.get("node"), fields.get("name", ""), fields.get("secret")
    key, revoked = fields.get("public_key"), fields.get("revoked", False)
    if type(node) is not int or not 0 <= node <= 0xFFFFFFFF:
        raise ValueError('"node" must be a 32-bit number')
    if not isinstance(name, str):
        raise ValueError('"name" must be a string')
    name.encode()  # JSON can spell half a surrogate pair, which nothing can store.
    if not isinstance(revoked, bool):
        raise ValueError('"revoked" must be true or false')
    if not isinstance(secret, str) or len(raw := bytes.fromhex(secret)) != _SECRET_SIZE:
        raise ValueError(f'"secret" must be {_SECRET_SIZE} bytes in hex')
    if not (key is None or isinstance(key, str)):
        raise ValueError('"public_key" must be base64, or null')
    blob = binascii.a2b_base64(key, strict_mode=True) if key else None
    return Enrolment(node, name, raw, blob, revoked)


def _lines(path: Path, file: IO[str]) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers."""
    for number, line in enumerate(iter(lambda: file.readline(LINE_MAX + 1), ""), 1):
        if len(line) > LINE_MAX:
            raise ValueError(f"{path}, line {number}: it is longer than {LINE_MAX >> 20} MB")
        if number > LINES_MAX:
            raise ValueError(f"{path} has more than {LINES_MAX:,} lines")
        if not line.isspace():
            yield number, line


class Scan:
    """One pass over a list. What it tells holds once `lines()` has ended."""

    def __init__(self, path: Path) -> None:
        self.path = path
        #: The ids, in the list's order.
        self.nodes: dict[int, None] = {}
        #: Whether its last line is the end line.
        self.closed = False
        #: Whether it is known to lack its end.
        self.cut = True

    def lines(self, known: Mapping[int, int]) -> Iterator[tuple[int, Enrolment | None]]:
        """The digest of each node's line, and what it says unless `known` has that digest's node.

        Raises ValueError, naming the line. Public keys are decoded, but not validated.
        """
        path, version, ended = self.path, None, False
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            if os.fstat(file.fileno()).st_size > SIZE_MAX:
                size = f"{SIZE_MAX >> 30} GB"
                raise ValueError(f"{path} is larger than {size}, so it is no list of ours")
            for number, line in _lines(path, file):
                entry, self.closed = None, False
                try:
                    key = digest(line.encode())
                    if version is None or (node := known.get(key)) is None:
                        if not isinstance(fields := json.loads(line), dict):
                            raise ValueError("a line must be a JSON object")
                        if version is None:
                            _check_header(fields)
                            version = fields["version"]
                            continue
                        if fields == _END:
                            ended = self.closed = True
                            continue
                        node = (entry := _entry(fields)).node
                    if node in self.nodes:
                        raise ValueError(f"node {node} is listed twice")
                except json.JSONDecodeError as error:
                    if not ended and line.startswith("{") and not line.endswith(("\n", "}")):
                        return
                    raise ValueError(f"{path}, line {number}: not JSON: {error.msg}") from None
                except UnicodeError:
                    problem = "not UTF-8: save the list so"
                    raise ValueError(f"{path}, line {number}: {problem}") from None
                except (ValueError, RecursionError) as error:
                    raise ValueError(f"{path}, line {number}: {error}") from None
                self.nodes[node] = None
                yield key, entry
        self.cut = version != 1 and not ended


def read(path: Path, whole: bool = False) -> list[Enrolment]:
    """The file as it is. With `whole`, one that is cut short is an error, and not a warning."""
    scan = Scan(path)
    nodes = [entry for _, entry in scan.lines({}) if entry]
    if scan.cut:
        warn_of_part(path, 0 if whole else len(nodes))
    return nodes


def generation(path: Path) -> int:
    found = re.search(r"\.([0-9]+)\.key$", path.name)
    return int(found[1]) if found else 0


def key_files(folder: Path) -> list[Path]:
    """The newest first: gateway.2.key, then gateway.key. A restore would upset the files' times."""
    return sorted(folder.glob(KEY_FILES), key=lambda it: (-generation(it), it.stem))
