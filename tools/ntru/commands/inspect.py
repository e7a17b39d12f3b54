# SPDX-License-Identifier: Apache-2.0
"""Check a file, and show its kind, parameter set and fingerprint. It never shows a secret.

It knows keys in every format, encrypted files, provisioning records and enrolment lists.

example:
  ntru inspect me.key
  ntru inspect fleet/nodes/node-7.hex --json
"""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path

from ntru import console
from ntru.commands import _files
from ntru.fleet import enrolment, images
from ntru.keys import keyfiles, records
from ntru.native import sealing

_READ_MAX = 1 << 20
#: In a key store each record starts a page of flash, which is a multiple of this.
_PAGE_MIN = 2048


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="or - for standard input")


def _record(address: int, content: bytes) -> dict[str, object]:
    try:
        return {"address": f"0x{address:08X}", **records.describe(content)}
    except ValueError as error:
        raise ValueError(f"at 0x{address:08X}: {error}") from None


def _facts(data: bytes) -> dict[str, object]:
    if data.startswith(sealing.MAGIC):
        header = sealing.header(data)
        return {"kind": "encrypted data", "set": header.set.name, "key_id": header.key_id}
    if data.startswith(records.MAGIC):
        pages = [at for at in range(0, len(data), _PAGE_MIN) if data.startswith(records.MAGIC, at)]
        if len(pages) == 1:
            return records.describe(data)
        return {"kind": "key store image", "records": [_record(at, data[at:]) for at in pages]}
    if data.startswith(b":"):
        return {"kind": "flash image", "records": [_record(*it) for it in images.segments(data)]}
    key, form = keyfiles.decode(data)
    return {**keyfiles.describe(key), "format": form}


def _lines(facts: dict[str, object], indent: str = "") -> list[str]:
    lines = []
    for name, value in facts.items():
        if isinstance(value, list):
            lines += [line for each in value for line in ("", *_lines(each, "  "))]
        else:
            lines.append(f"{indent}{name.replace('_', ' ') + ':':13}{value}")
    return lines


def run(options: argparse.Namespace) -> None:
    path = options.file
    with nullcontext(sys.stdin.buffer) if path == _files.STANDARD else path.open("rb") as file:
        data = file.read(_READ_MAX)
    facts: dict[str, object]
    if b'"ntru-enrolment"' in data[:100] and path.is_file():
        nodes = enrolment.read(path, whole=True)
        revoked = sum(each.revoked for each in nodes)
        facts = {"kind": "enrolment list", "nodes": len(nodes), "revoked": revoked}
    else:
        try:
            facts = _facts(data)
        except ValueError as error:
            raise console.Failure(f"{path}: {error}") from None
    console.result(facts, "\n".join(_lines(facts)))
