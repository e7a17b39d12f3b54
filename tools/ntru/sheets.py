# SPDX-License-Identifier: Apache-2.0
"""The table in a CSV file, as spreadsheets save it: with any delimiter, a title and empty rows."""

import codecs
import csv
import io
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ntru import inputs

_HEADER_WITHIN = 50  # rows


class Table(NamedTuple):
    #: Without the empty cells at its end.
    header: list[str]
    delimiter: str
    #: Each row below it that is not blank, with the line that it starts on. It has at least as many
    #: cells as the header. Iterating raises ValueError, which names the line.
    rows: Iterator[tuple[int, list[str]]]


def text_of(data: bytes, encoding: str | None = None) -> tuple[str, list[str]]:
    """A file's text, and why its letters may be wrong. Raises ValueError."""
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise ValueError("this is a workbook: save its sheet as CSV")
    try:
        wanted = encoding and codecs.lookup(encoding).name
    except LookupError as error:
        raise ValueError(error) from None
    # Plain "utf-16" only says to follow the mark, and "utf-8-sig" to expect one.
    text, used = inputs.decode(data, None if wanted in ("utf-16", "utf-8-sig") else wanted)
    if wanted and not codecs.lookup(used).name.startswith(wanted.removesuffix("-sig")):
        raise ValueError(f"it is not in {encoding}")
    doubts = [] if wanted or used.startswith("utf") else [f"read as {used.title()}"]
    doubts += ["it has zero bytes, as UTF-16 without a byte-order mark does"] * ("\0" in text)
    return text.replace("\0", ""), doubts


def _rows(
    text: str, delimiter: str, after: int, header: list[str]
) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text + "\n\0", newline="")  # An open quote would swallow this last row.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith("\n\0"):
                raise ValueError(f"line {line}: a quote is opened and never closed")
            # A printed sheet repeats its header on each page.
            if line > after and cells != ["\0"] and _trimmed(cells) not in ([], header):
                yield line, [cell.strip() for cell in cells] + [""] * (len(header) - len(cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line}: {error}") from None


def _trimmed(cells: list[str]) -> list[str]:
    width = max((at + 1 for at, cell in enumerate(cells) if cell.strip()), default=0)
    return [cell.strip() for cell in cells[:width]]


def find(text: str, score: Callable[[list[str]], int]) -> Table | None:
    """`score` tells how well a row does as the header, or 0 if not at all.

    A title that scores as well as the header has fewer cells.
    """
    found = []
    for delimiter in ",;\t|":
        start = io.StringIO(text[:65536], newline="")
        reader = csv.reader(start, delimiter=delimiter, skipinitialspace=True)
        for _, cells in zip(range(_HEADER_WITHIN), reader, strict=False):
            if points := score(header := _trimmed(cells)):
                found.append(((points, sum(map(bool, header))), delimiter, reader.line_num, header))
    if not found:
        return None
    _, delimiter, line, header = max(found, key=lambda each: each[0])
    return Table(header, delimiter, _rows(text, delimiter, line, header))
