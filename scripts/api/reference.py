# SPDX-License-Identifier: Apache-2.0
"""docs/reference/api.md, from the headers."""

import itertools
import re
import textwrap
from collections.abc import Iterator, Sequence

from scripts.api.headers import Header, Item

PAGE = "docs/reference/api.md"
WIDTH = 100

#: A newcomer's order. Headers that are not named here follow, by name.
_FIRST = (
    *("node.h", "node_state.h", "value.h", "gateway.h", "ntru.h", "sets.h", "workspace.h"),
    *("zephyr.h", "seal.h", "link.h", "session.h", "keys.h"),
)

_TOP = """# API reference

`./run api` writes this page from the comments in `include/ntru`; edit those. Members that it leaves
out, and names that end in an underscore, are private. [compatibility.md](compatibility.md) covers
C++, threads in user mode, and what stays from one release to the next."""


def undocumented(headers: Sequence[Header]) -> list[str]:
    """Members need no comment of their own, and nor does a macro in a group."""
    return [
        f"include/ntru/{header.name}:{item.line}: {item.name} has no comment"
        for header in headers
        for item in header.items
        if not item.text and not (item.kind == "macro" and header.group_of(item))
    ]


def page(headers: Sequence[Header]) -> str:
    ordered = sorted(headers, key=lambda it: ((*_FIRST, it.name).index(it.name), it.name))
    rows = [(f"[`<ntru/{it.name}>`](#ntru{it.name.replace('.', '')})", it.brief) for it in ordered]
    blocks = [_TOP, _table(("Header", "Has"), rows)]
    for header in ordered:
        blocks += [f"## `<ntru/{header.name}>`", *_prose([header.brief, *header.text])]
        blocks += _header(header)
    return "\n\n".join(blocks) + "\n"


def _header(header: Header) -> Iterator[str]:
    """What is in no group comes first, or it would stand under the last group's heading."""
    for group in (None, *header.groups):
        items = [item for item in header.items if header.group_of(item) == group]
        if group:
            yield f"### {group.title}"
            yield from _prose(group.text)
        if macros := [item for item in items if item.kind == "macro"]:
            yield _macros(macros)
        for item in items:
            if item.kind != "macro":
                yield from _item(item, "####" if group else "###")


def _macros(macros: Sequence[Item]) -> str:
    def value(macro: Item) -> str:
        return "" if re.search(r"_\b|[{]|DT_", macro.value) else f"`{macro.value}`"

    rows = [(f"`{each.declaration}`", value(each), " ".join(each.text)) for each in macros]
    return _table(("Macro", "Value", "Meaning"), rows)


def _item(item: Item, level: str) -> Iterator[str]:
    if item.kind in ("struct", "union", "enum"):
        yield f"{level} `{item.declaration}`"
    else:
        yield f"{level} `{item.name}`"
        keyword = {"typedef": "typedef ", "variable": "extern "}.get(item.kind, "")
        yield f"```c\n{_prototype(keyword + item.declaration)};\n```"
    yield from _prose(item.text)
    if item.parts:
        rows = [(f"`{part.declaration}`", _one_line(part.text)) for part in item.parts]
        yield _table(("Value" if item.kind == "enum" else "Member", "Meaning"), rows)


def _prototype(declaration: str) -> str:
    lines = [""]
    for piece in re.split(r"(?<=,) ", declaration):
        if len(lines[-1]) + len(piece) + 2 > WIDTH:
            lines.append("       ")
        lines[-1] += f" {piece}" if lines[-1] else piece
    return "\n".join(lines)


def _one_line(blocks: Sequence[str]) -> str:
    return re.sub(r"(?m)^- ", "", "\n".join(blocks)).replace("\n", "<br>")


def _prose(blocks: Sequence[str]) -> Iterator[str]:
    for block in blocks:
        yield block if block.startswith("```") else "\n".join(map(_fill, block.splitlines()))


def _fill(line: str) -> str:
    # A line that began with a minus or a plus would become an item of a list.
    glued = re.sub(r"(?<=\S) (?=[-+] |\d+\. )", "\0", line)
    indent = "  " if line.startswith("- ") else ""
    wrapper = textwrap.TextWrapper(
        WIDTH, "", indent, break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill(glued).replace("\0", " ")


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    used = [any(column) for column in zip(*rows, strict=True)]
    lines = [
        " | ".join(cell.replace("|", r"\|") for cell in itertools.compress(row, used))
        for row in (titles, ["---"] * len(titles), *rows)
    ]
    return "\n".join(f"| {line} |" for line in lines)
