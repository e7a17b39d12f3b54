# SPDX-License-Identifier: Apache-2.0
"""A reading as JSON and as CSV."""

import base64
import csv
import io
import json
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from ntru.gateway.pack import Record, Value
from ntru.gateway.reader import Reading

#: A spreadsheet runs a cell that starts with one of these, even after blanks, as a formula.
_FORMULA = tuple("=+-@\N{FULLWIDTH EQUALS SIGN}\N{FULLWIDTH PLUS SIGN}") + tuple(
    "\N{FULLWIDTH HYPHEN-MINUS}\N{FULLWIDTH COMMERCIAL AT}"
)

_encode = json.JSONEncoder(separators=(",", ":")).encode


class Format(NamedTuple):
    name: str
    #: Before the first reading.
    header: bytes
    #: Every file of this format starts so.
    start: bytes
    render: Callable[[Iterable[Reading]], bytes]


def _stamp(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def _raw(reading: Reading) -> dict[str, str]:
    """The bytes that the node sent, where the records do not say all of them."""
    raw = {"payload": reading.payload, "original": reading.original}
    return {name: base64.b64encode(data).decode() for name, data in raw.items() if data is not None}


def to_json(reading: Reading) -> str:
    """One line of ASCII."""
    fields: dict[str, object] = {
        "id": reading.id,
        "node": reading.node,
        "name": reading.name,
        "boot": reading.boot,
        "seq": reading.seq,
        "received": _stamp(reading.received),
        "time": _stamp(reading.time),
        "values": reading.values,
        "units": reading.units,
    }
    if len({each.name for each in reading.records if not each.time}) < len(reading.records):
        fields["records"] = [
            each._asdict() | {"time": _stamp(each.when(reading.time))} for each in reading.records
        ]
    return _encode(fields | _raw(reading))


def _json_lines(readings: Iterable[Reading]) -> bytes:
    return "".join(to_json(reading) + "\n" for reading in readings).encode()


def _cell(value: Value | None) -> Value | None:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str) and value.lstrip().startswith((*_FORMULA, "'")):
        return "'" + value
    return value


def _rows(readings: Iterable[Reading]) -> bytes:
    text = io.StringIO()
    # With all text in quotes, a program that splits at semicolons or tabs finds no cell in it.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for reading in readings:
        head = (reading.id, reading.node, _cell(reading.name), reading.boot, reading.seq)
        raw = [Record(name, text, None) for name, text in _raw(reading).items()]
        records = reading.records + raw or [Record("", "", None)]
        received = _stamp(reading.received)
        writer.writerows(
            (*head, received, _stamp(each.when(reading.time)), *map(_cell, each[:3]))
            for each in records
        )
    return text.getvalue().encode()


_COLUMNS = b"id,node,name,boot,seq,received,time,quantity,value,unit\r\n"

JSON_LINES = Format("JSON lines", b"", b'{"id":', _json_lines)
CSV = Format("CSV", _COLUMNS, _COLUMNS, _rows)
