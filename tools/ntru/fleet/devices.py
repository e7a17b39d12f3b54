# SPDX-License-Identifier: Apache-2.0
"""A list of devices, as a spreadsheet saves it: a column of node ids, and perhaps one of names."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from ntru import inputs, sheets

SIZE_MAX = 32 * inputs.MB
ROWS_MAX = 100_000
NAME_MAX = 128

#: Headings, in lower case and with letters only. Of several for the name, the earliest wins.
_ID = ("nodeid", "id", "deviceid", "nodenumber", "node")
_NAME = ("name", "nodename", "devicename", "label")
_WHOLE = re.compile(
    r"(?P<hex>0[xX][0-9a-fA-F]{1,16})"
    r"|\+?(?P<plain>[0-9]{1,20})([.,](0|00|0{4,}))?"
    r"|(?P<grouped>[1-9][0-9]{0,2}(?P<by>[,.'\u2019\s])[0-9]{3}((?P=by)[0-9]{3}){0,4})([.,]00?)?"
)


class Device(NamedTuple):
    node: int
    name: str = ""


class Sheet(NamedTuple):
    devices: list[Device]
    warnings: list[str]


def node_id(text: str) -> int:
    """Decimal or 0x hex, in any of the ways that a spreadsheet shows a whole number."""
    bare = re.sub(r"""^'|^="(.*)"$""", r"\1", text.strip())  # two ways to keep leading zeros
    if re.fullmatch(r"[0-9]+[.,][0-9]+[eE]\+?[0-9]+", bare):
        raise ValueError(f"the id {text!r} may have lost digits: format the column as text")
    if re.fullmatch(r"[0-9]{1,3}[.,]000", bare):
        raise ValueError(f"the id {text!r} has two meanings: save ids without . or ,")
    found = _WHOLE.fullmatch(bare)
    if not found:
        raise ValueError(f"the id {text[:40]!r} is not a whole number, in decimal or 0x hex")
    digits = found["plain"] or re.sub(r"\D", "", found["grouped"] or "")
    number = int(found["hex"], 16) if found["hex"] else int(digits)
    if number > 0xFFFFFFFF:
        raise ValueError(f"the id {text!r} is above {0xFFFFFFFF}")
    return number


def node_name(text: str) -> str:
    """On one line, and otherwise as it was typed."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(name) > NAME_MAX:
        raise ValueError(f"the name {name[:20]!r}... is longer than {NAME_MAX} characters")
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise ValueError(f"the name {name!r} holds a control character, or is not text")
    return name


def _columns(cells: list[str], wanted: tuple[str, ...]) -> list[int]:
    headings = [re.sub(r"[\W_]", "", cell).lower() for cell in cells]
    return [at for heading in wanted for at, each in enumerate(headings) if each == heading]


def _choose_columns(header: list[str], warnings: list[str]) -> tuple[int, int | None]:
    """Those of the id and the name. A wrong id cannot be mended once a node is flashed."""
    ids, names = _columns(header, _ID), _columns(header, _NAME)
    called = [repr(cell) for cell in header]
    if len(ids) > 1:
        both = " and ".join(called[at] for at in sorted(ids))
        raise ValueError(f"the columns {both} could each hold the id: rename all but one")
    for at, cell in enumerate(header):
        if at != ids[0] and re.search(r"((?i:\bid|_id)|[a-z]I[Dd])\W*$", cell):
            warnings.append(f"the ids are taken from the column {called[ids[0]]}, not {called[at]}")
    for at in names[1:]:
        warnings.append(f"the names are taken from the column {called[names[0]]}, not {called[at]}")
    if not names and sum(map(bool, header)) > 1:
        warnings.append('no column is called "name", so the nodes get no names')
    return ids[0], names[0] if names else None


def _score(cells: list[str]) -> int:
    return 1 + bool(_columns(cells, _NAME)) if _columns(cells, _ID) else 0


def parse(text: str) -> Sheet:
    if not (table := sheets.find(text, _score)):
        raise ValueError('no row has a heading "id" or "node id". The first row can be: id,name')
    header, delimiter, rows = table
    devices: list[Device] = []
    warnings: list[str] = []
    id_at, name_at = _choose_columns(header, warnings)
    lines: dict[int, int] = {}
    for line, cells in rows:
        if re.match(r"\s*(#\s|(grand )?total\W*$)", cells[0], re.IGNORECASE) and (
            id_at == 0 or not cells[id_at]
        ):
            warnings.append(f"line {line} is taken for a remark, not a device")
            continue
        try:
            if any(cells[len(header) :]):
                raise ValueError(f"more cells than headings: quote a name that has {delimiter!r}")
            node = node_id(cells[id_at])
            if node in lines:
                raise ValueError(f"node {node} is already on line {lines[node]}")
            devices.append(Device(node, "" if name_at is None else node_name(cells[name_at])))
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None
        lines[node] = line
        if len(devices) > ROWS_MAX:
            raise ValueError(f"there are more than {ROWS_MAX:,} devices")
    if not devices:
        raise ValueError("there is no device below the headings")
    return Sheet(devices, warnings)


def read(path: Path, encoding: str | None = None) -> Sheet:
    """Raises OSError, or ValueError with the file's name and the line."""
    data = inputs.read(path, SIZE_MAX)
    try:
        text, doubts = sheets.text_of(data, encoding)
        devices, warnings = parse(text)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    advice = "if names look wrong, give --encoding"
    return Sheet(devices, [*warnings, *(f"{doubt}; {advice}" for doubt in doubts)])
