# SPDX-License-Identifier: Apache-2.0
"""The files that hold a Zephyr gateway's secrets: backups, enrolments, and its private keys.

A backup is text: an `ntru restore` line with a checksum for each record, and a last line that
counts them. A terminal's log with such lines will do, and its last backup counts.
"""

import base64
import re
from pathlib import Path

from ntru import console, inputs, keys
from ntru.fleet import enrolment
from ntru.keys import keyfiles, records

SIZE_MAX = 16 * inputs.MB
#: What a folder may hold besides the key files of `ntru provision`.
_IN_A_FOLDER = ("gateway.keys.bin", "*.backup")

_RECORD = re.compile(r"ntru restore ([A-Za-z0-9+/=]+)")
_END = re.compile(r"end of backup: keys=(\d+) nodes=(\d+)")
_ENROLMENT = re.compile(r"ntru node enrol (\w+) ([0-9a-fA-F]{64})(?:\s+([A-Za-z0-9+/=]{64,}))?")


def _records_in(path: Path, text: str, start: int = 0) -> list[bytes]:
    found = []
    for each in _RECORD.finditer(text, start):
        try:
            found.append(base64.b64decode(each[1]))
            records.describe(found[-1])
        except ValueError:
            line = text.count("\n", 0, each.start()) + 1
            raise ValueError(f"{path}: line {line} is damaged, wrapped or cut short") from None
    return list(dict.fromkeys(found))


def read_backup(path: Path) -> list[bytes]:
    """Its records. It may be a terminal's log, where the last backup counts."""
    text = inputs.text(inputs.read(path, SIZE_MAX))
    ends = list(_END.finditer(text))
    if ends and _RECORD.search(text, ends[-1].end()):
        raise ValueError(f"{path}: its last backup is cut short")
    found = _records_in(path, text, ends[-2].end() if len(ends) > 1 else 0)
    if not found:
        raise ValueError(f"{path} is not a backup: it has no `ntru restore` line")
    if not ends:
        console.warn(f"{path} lacks its `end of backup` line, so records may be missing")
    elif len(found) != (count := int(ends[-1][1]) + int(ends[-1][2])):
        raise ValueError(f"{path} has {len(found)} records, and its last line counts {count}")
    return found


def read_enrolments(path: Path) -> list[str]:
    """The commands in a node-ID.enrol.txt, or in several that were joined."""
    found = _ENROLMENT.findall(inputs.text(inputs.read(path, SIZE_MAX)))
    if not found:
        raise ValueError(f"{path} has no whole `ntru node enrol` line")
    for node, _, key in found:
        if not key:
            raise ValueError(f"{path}: add the public key that node {node} prints to its line")
    return ["ntru node enrol " + " ".join(words) for words in found]


def _key_of(record: bytes) -> list[keys.Key]:
    return [keys.load(records.body_of(record)[4:])] if record[5] == records.GATEWAY_KEY else []


def private_keys(path: Path) -> list[keys.Key]:
    """Those in a key file, a gateway.keys.bin, a backup, or a folder of such. May be none."""
    if path.is_dir():
        others = [file for pattern in _IN_A_FOLDER for file in sorted(path.glob(pattern))]
        return [key for file in enrolment.key_files(path) + others for key in private_keys(file)]
    data = inputs.read(path, SIZE_MAX)
    if data.startswith(records.MAGIC):
        try:
            records.describe(data)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        return _key_of(data)
    if _RECORD.search(text := inputs.text(data)):
        return [key for record in _records_in(path, text) for key in _key_of(record)]
    return [keyfiles.read_private(path)]
