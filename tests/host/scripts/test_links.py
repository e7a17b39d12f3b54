# SPDX-License-Identifier: Apache-2.0
"""The docs are short, their links lead somewhere, and so does every page that code names."""

import re
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt

from scripts.env import ROOT

SOURCES = ("bench", "boards", "drivers", "dts", "include", "samples", "scripts", "snippets")
SOURCES += ("subsys", "sysbuild", "tools")
PAGES = [*ROOT.glob("*.md"), *(p for f in ("docs", *SOURCES) for p in (ROOT / f).rglob("*.md"))]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors(page):
    """As GitHub makes them from the headings."""
    titles = (b.content for a, b in pairwise(tokens(page)) if a.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = (child.attrs.get("href") or child.attrs.get("src") for child in inline)
    return [target for target in targets if target and "://" not in target]


def dead(base, targets):
    """Those that lead nowhere from the file `base`."""
    for target in targets:
        path, _, anchor = target.partition("#")
        file = (base.parent / path).resolve() if path else base
        if not file.exists() or (anchor and anchor not in anchors(file)):
            yield f"{base}: {target}"


def test_every_link_leads_somewhere():
    assert [fault for page in PAGES for fault in dead(page, links(page))] == []


def test_every_page_that_code_names_exists():
    files = (file for folder in SOURCES for file in (ROOT / folder).rglob("*"))
    texts = (file.read_bytes() for file in files if file.is_file() and file.suffix != ".pyc")
    pattern = re.compile(rb"docs/[\w/-]+\.md(?:#[\w-]+)?")
    named = {name.decode() for text in texts for name in pattern.findall(text)}
    assert named
    assert list(dead(ROOT / "README.md", named)) == []


def test_the_manual_is_short():
    assert 0 < sum(page.stat().st_size for page in (ROOT / "docs").rglob("*.md")) <= 200_000


def test_a_missing_page_picture_or_heading_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# The `ntru` command, in short\n\n```sh\n# comment\n```\n\n"
        "[a](#the-ntru-command-in-short) [b](a.md#comment) ![c](c.svg)\n\n|x|\n|-|\n|[d](d.md)|\n"
    )
    found = [fault.removeprefix(f"{page}: ") for fault in dead(page, links(page))]
    assert found == ["a.md#comment", "c.svg", "d.md"]
