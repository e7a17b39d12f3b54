# SPDX-License-Identifier: Apache-2.0
"""A list of devices, as a spreadsheet saves it: a column of node ids, and perhaps one of names."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ntru import inputs

SIZE_MAX = 32 * inputs.MB
ROWS_MAX = 100_000
NAME_MAX = 128

#: Headings, in lower case and with letters only. Of several for the name, the earliest wins.
_ID = ("nodeid", "id", "deviceid", "nodenumber", "node")
_NAME = ("name", "nodename", "devicename", "label")
_HEADER_WITHIN = 50  # rows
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
    called = [repr(cell.strip()) for cell in header]
    if len(ids) > 1:
        both = " and ".join(called[at] for at in sorted(ids))
        raise ValueError(f"the columns {both} could each hold the id: rename all but one")
    for at, cell in enumerate(header):
        if at != ids[0] and re.search(r"((?i:\bid|_id)|[a-z]I[Dd])\W*$", cell):
            warnings.append(f"the ids are taken from the column {called[ids[0]]}, not {called[at]}")
    for at in names[1:]:
        warnings.append(f"the names are taken from the column {called[names[0]]}, not {called[at]}")
    if not names and sum(bool(cell.strip()) for cell in header) > 1:
        warnings.append('no column is called "name", so the nodes get no names')
    return ids[0], names[0] if names else None


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line that it starts on."""
    lines = io.StringIO(text + "\n\0", newline="")  # An open quote would swallow this last row.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        if cells and cells[-1].endswith("\n\0"):
            raise ValueError(f"line {line}: a quote is opened and never closed")
        if cells != ["\0"] and any(cell.strip() for cell in cells):
            yield line, cells
        line = reader.line_num + 1


def _find_header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter, and the header with its line. A title that looks like one has fewer cells."""
    found = []
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text[:65536], newline=""), delimiter=delimiter)
        for _, cells in zip(range(_HEADER_WITHIN), reader, strict=False):
            if _columns(cells, _ID):
                rank = (bool(_columns(cells, _NAME)), sum(bool(c.strip()) for c in cells))
                found.append((rank, delimiter, reader.line_num, cells))
    if not found:
        raise ValueError('no row has a heading "id" or "node id". The first row can be: id,name')
    return max(found, key=lambda each: each[0])[1:]


def parse(text: str) -> Sheet:
    delimiter, header_line, header = _find_header(text)
    devices: list[Device] = []
    warnings: list[str] = []
    id_at, name_at = _choose_columns(header, warnings)
    width = max(at for at, cell in enumerate(header) if cell.strip()) + 1
    lines: dict[int, int] = {}
    for line, cells in _rows(text, delimiter):
        if line <= header_line or cells == header:
            continue
        cells += [""] * (len(header) - len(cells))
        if re.match(r"\s*(#\s|(grand )?total\W*$)", cells[0], re.IGNORECASE) and (
            id_at == 0 or not cells[id_at].strip()
        ):
            warnings.append(f"line {line} is taken for a remark, not a device")
            continue
        try:
            if any(cell.strip() for cell in cells[width:]):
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
        if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            raise ValueError("this is a workbook: save its sheet as CSV")
        return parse(data.decode(encoding or json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        if encoding:
            raise ValueError(f"{path}: it is not in {encoding}: {error.reason}") from None
        sheet = read(path, "cp1252")  # what Excel means by plain "CSV" in the West
        sheet.warnings.append("read as Windows-1252; if names look wrong, give --encoding")
        return sheet
    except (ValueError, LookupError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
