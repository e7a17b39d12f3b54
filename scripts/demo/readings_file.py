# SPDX-License-Identifier: Apache-2.0
"""The file of readings that the demo feeds to the node's sensor."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from ntru import inputs, sheets

DEFAULT = Path(__file__).resolve().parents[2] / "samples" / "sensor_node" / "readings.csv"

MAX_READINGS = 100
MAX_BYTES = 100_000

#: Each column's unit, and the range of the SHT45 sensor.
COLUMNS = {"temperature": ("degrees Celsius", -40, 125), "humidity": ("percent", 0, 100)}

#: A heading may give its unit, if that is ours.
HEADING = re.compile(
    r"(temperature)[ _(\[]+(?:°|deg)? ?c(?:el|elsius)?[)\]]?|(humidity)[ _(\[]+% ?(?:rh)?[)\]]?"
)
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,3})?", re.ASCII)


class BadReadings(Exception):
    """The file cannot be used. The message names the place and the cause."""


@dataclass(frozen=True)
class Reading:
    """To two decimals, which is what the node reports."""

    temperature: Decimal
    humidity: Decimal


def load(path: Path = DEFAULT) -> list[Reading]:
    """Read a CSV file with the columns `temperature` and `humidity`, among any others."""
    try:
        data = inputs.read(path, MAX_BYTES)
    except OSError as error:
        raise BadReadings(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise BadReadings(error) from error
    try:
        return _parse(sheets.text_of(data)[0])  # A wrong letter cannot change a number.
    except (BadReadings, ValueError) as error:
        raise BadReadings(f"{path}: {error}") from error


def _parse(text: str) -> list[Reading]:
    header, rows = _table(text)
    for name in COLUMNS:
        if header.count(name) > 1:
            raise BadReadings(f"two columns are called {name}")
    if not rows:
        raise BadReadings("no readings below the header")
    if len(rows) > MAX_READINGS:
        raise BadReadings(f"{len(rows)} readings, where the demo takes at most {MAX_READINGS}")

    readings = []
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise BadReadings(
                f"line {line}: more cells than the header has; quote a number that has a comma"
            )
        row = dict(zip(header, cells, strict=False))
        readings.append(Reading(*(_number(row.get(name, ""), name, line) for name in COLUMNS)))
    return readings


def _table(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, and the rows below it that are not blank, with their line numbers."""
    if table := sheets.find(text, lambda cells: COLUMNS.keys() <= set(map(_column, cells))):
        return list(map(_column, table.header)), list(table.rows)
    raise BadReadings(
        "no header with the columns temperature (in degrees Celsius) and humidity, "
        "separated by commas, semicolons or tabs"
    )


def _column(cell: str) -> str:
    heading = cell.strip().lower()
    with_unit = HEADING.fullmatch(heading)
    return with_unit[1] or with_unit[2] if with_unit else heading


def _number(cell: str, name: str, line: int) -> Decimal:
    unit, low, high = COLUMNS[name]
    plain = cell.replace("\N{MINUS SIGN}", "-")
    if NUMBER.fullmatch(plain) and low <= (value := Decimal(plain.replace(",", "."))) <= high:
        return value.quantize(Decimal("0.01"), ROUND_HALF_UP) + 0  # Adding turns -0 into 0.
    raise BadReadings(
        f"line {line}: {name} is {cell!r}; give a bare number of {unit}, from {low} to {high}"
    )
