# SPDX-License-Identifier: Apache-2.0
"""The declarations of the public headers, from Doxygen's XML."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from scripts.api import doxygen


@dataclass(frozen=True)
class Item:
    """A function, macro, struct, enum, typedef or variable, or a member or enumerator of one."""

    kind: str
    name: str
    line: int
    #: What a user's code depends on: a type, a macro's parameters, or an enumerator's value.
    shape: str = ""
    commented: bool = False
    parts: list["Item"] = field(default_factory=list)


@dataclass(frozen=True)
class Header:
    name: str
    #: In the order of the file.
    items: list[Item]
    #: The lines from each `@{` to its `@}`.
    groups: list[range]


def read(root: Path) -> list[Header]:
    """Those that declare something public. What `@cond INTERNAL` encloses is left out."""
    with tempfile.TemporaryDirectory() as folder:
        doxygen.write_xml(root, Path(folder))
        compounds = {
            each.attrib["id"]: each
            for file in sorted(Path(folder).glob("*.xml"))
            for each in ElementTree.parse(file).iterfind("compounddef")
        }
    files = [each for each in compounds.values() if each.get("kind") == "file"]
    return [header for file in files if (header := _header(root, file, compounds)).items]


def undocumented(headers: Sequence[Header]) -> list[str]:
    """Members need no comment of their own, and nor does a macro in a group."""
    return [
        f"include/ntru/{header.name}:{item.line}: {item.name} has no comment"
        for header in headers
        for item in header.items
        if not item.commented
        and not (item.kind == "macro" and any(item.line in group for group in header.groups))
    ]


def _header(root: Path, file: Element, compounds: dict[str, Element]) -> Header:
    name = _code(file, "compoundname")
    lines = (root / "include/ntru" / name).read_text().splitlines()
    items = [_struct(compounds[each.attrib["refid"]]) for each in file.iterfind("innerclass")]
    items += map(_member, file.iter("memberdef"))
    return Header(name, sorted(items, key=lambda item: item.line), list(_groups(file, lines)))


def _groups(file: Element, lines: list[str]) -> Iterator[range]:
    """Doxygen's XML does not say where a group ends, so that comes from the source."""
    for section in file.iterfind("sectiondef[header]"):
        inside = _line(section.findall("memberdef")[0])
        first = max(number for number in range(inside) if "@{" in lines[number])
        last = min(number for number in range(inside, len(lines)) if "@}" in lines[number])
        yield range(first + 1, last + 2)


def _code(node: Element, tag: str) -> str:
    child = node.find(tag)
    return "" if child is None else " ".join("".join(child.itertext()).split())


def _line(node: Element) -> int:
    return int(node.findall("location")[0].attrib["line"])


def _commented(node: Element) -> bool:
    return bool(_code(node, "briefdescription") or _code(node, "detaileddescription"))


def _declare(kind: str, rest: str) -> str:
    return f"{kind.replace('(*', ' (*')}{'' if kind.endswith('*') else ' '}{rest}".replace(
        "  ", " "
    )


def _unnamed(parameters: str) -> str:
    """Every parameter in these headers has a name, and no caller depends on it."""
    return re.sub(r"(?:(?<=\*)| )\w+(?=[,)[])", "", parameters)


def _struct(node: Element) -> Item:
    kind, name = node.attrib["kind"], _code(node, "compoundname")
    parts = list(map(_member, node.iter("memberdef")))
    return Item(kind, name, _line(node), commented=_commented(node), parts=parts)


def _member(node: Element) -> Item:
    kind, name, line = node.attrib["kind"], _code(node, "name"), _line(node)
    commented = _commented(node)
    if kind == "define":
        count = len(node.findall("param"))
        return Item("macro", name, line, f"({', '.join('_' * count)})" if count else "", commented)
    if kind == "enum":
        return Item(kind, name, line, commented=commented, parts=list(_enumerators(node)))
    shape = _declare(_code(node, "type"), _unnamed(_code(node, "argsstring"))).strip()
    return Item(kind, name, line, shape, commented)


def _enumerators(enum: Element) -> Iterator[Item]:
    base, steps = "0", -1
    for each in enum.iterfind("enumvalue"):
        given = _code(each, "initializer").removeprefix("=").strip()
        base, steps = (given, 0) if given else (base, steps + 1)
        value = str(int(base) + steps) if base.isdecimal() else f"{base} + {steps}"
        yield Item("enumerator", _code(each, "name"), _line(enum), value, _commented(each))
