# SPDX-License-Identifier: Apache-2.0
"""Writes the tables between their markers in the docs, and the plots beside them."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from bench import comparison, tables
from bench.rows import BadRows
from bench.thesis import tables as thesis
from ntru.native.cbuild import ROOT
from scripts.env import venv

PAGES = (
    ROOT / "README.md",
    ROOT / "docs/reference/performance.md",
    ROOT / "docs/reference/avr.md",
    ROOT / "docs/guide/choosing.md",
)
PLOTS = ROOT / "docs/plots"
TABLES = tables.TABLES | comparison.TABLES | thesis.TABLES

T = TypeVar("T")


def with_tables(page: Path, kind: str, makers: Mapping[str, Callable[[T], str]], found: T) -> str:
    """The page, with what stands between `<!-- KIND:NAME -->` and `<!-- /KIND:NAME -->` anew."""
    opening = rf"<!-- {kind}:([\w-]+) -->"
    section = re.compile(rf"{opening}(?:(?!<!-- {kind}:).)*?<!-- /{kind}:\1 -->", re.DOTALL)
    text = page.read_text(encoding="utf-8")
    names = re.findall(opening, text)
    if names != section.findall(text):
        raise BadRows(f"{page}: a <!-- {kind}:NAME --> has no <!-- /{kind}:NAME --> after it")
    for name in set(names) - set(makers):
        raise BadRows(f"{page}: there is no table {name!r}")
    return section.sub(
        lambda m: f"<!-- {kind}:{m[1]} -->\n\n{makers[m[1]](found)}\n<!-- /{kind}:{m[1]} -->", text
    )


def filled(page: Path, found: tables.Rows) -> str:
    return with_tables(page, "bench", TABLES, found)


def files(found: tables.Rows) -> dict[Path, bytes]:
    """All that the rows decide."""
    venv.require("plot")
    from bench import plots

    pages = {page: filled(page, found).encode() for page in PAGES}
    return pages | {PLOTS / f"{name}.svg": plots.draw(name, found) for name in plots.PLOTS}


def write(path: Path, data: bytes) -> None:
    """Whole or not at all, unless `path` is no plain file."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
