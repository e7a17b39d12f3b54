# SPDX-License-Identifier: Apache-2.0
"""The public headers, as Doxygen reads them. It needs neither Zephyr nor a configuration."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from scripts.api import markup

_SETTINGS = """
INPUT = include/ntru
GENERATE_HTML = NO
GENERATE_LATEX = NO
GENERATE_XML = YES
XML_PROGRAMLISTING = NO
HAVE_DOT = NO
QUIET = YES
OPTIMIZE_OUTPUT_FOR_C = YES
EXTRACT_ALL = YES
EXTRACT_STATIC = YES
SEARCH_INCLUDES = NO
MACRO_EXPANSION = YES
EXPAND_ONLY_PREDEF = YES
PREDEFINED = __DOXYGEN__ CONFIG_NTRU_VARIANT_PATTERN CONFIG_NTRU_NEEDS_SNTRUP NTRU_NEEDS_RANDOM_=
PREDEFINED += NTRU_MUST_CHECK=
"""


@dataclass(frozen=True)
class Item:
    """A function, macro, struct, enum, typedef or variable, or a member or enumerator of one."""

    kind: str
    name: str
    line: int
    #: As in C, with the names of parameters.
    declaration: str
    #: What a user's code depends on: a type, a macro's parameters, or an enumerator's value.
    shape: str = ""
    #: Its comment, as blocks of Markdown.
    text: list[str] = field(default_factory=list)
    parts: list["Item"] = field(default_factory=list)
    #: A macro's replacement.
    value: str = ""


@dataclass(frozen=True)
class Group:
    """What lies between `@name` and `@}`."""

    title: str
    text: list[str]
    first: int
    last: int


@dataclass(frozen=True)
class Header:
    name: str
    brief: str
    text: list[str]
    #: In the order of the file.
    items: list[Item]
    groups: list[Group]

    def group_of(self, item: Item) -> Group | None:
        return next((each for each in self.groups if each.first <= item.line <= each.last), None)


def read(root: Path) -> list[Header]:
    """Those that declare something public. What `@cond INTERNAL` encloses is left out."""
    with tempfile.TemporaryDirectory() as folder:
        settings = f'{_SETTINGS}XML_OUTPUT = "{folder}"\n'
        subprocess.run(
            ["doxygen", "-"], input=settings, cwd=root, text=True, capture_output=True, check=True
        )
        compounds = {
            each.attrib["id"]: each
            for file in sorted(Path(folder).glob("*.xml"))
            for each in ElementTree.parse(file).iterfind("compounddef")
        }
    files = [each for each in compounds.values() if each.get("kind") == "file"]
    return [header for file in files if (header := _header(root, file, compounds)).items]


def _header(root: Path, file: Element, compounds: dict[str, Element]) -> Header:
    name = _code(file, "compoundname")
    lines = (root / "include/ntru" / name).read_text().splitlines()
    items = [_struct(compounds[each.attrib["refid"]]) for each in file.iterfind("innerclass")]
    items += map(_member, file.iter("memberdef"))
    return Header(
        name,
        " ".join(markup.blocks(file.find("briefdescription"))),
        markup.blocks(file.find("detaileddescription")),
        sorted(items, key=lambda item: item.line),
        sorted(_groups(file, lines), key=lambda group: group.first),
    )


def _groups(file: Element, lines: list[str]) -> Iterator[Group]:
    """Doxygen puts no struct in a group, so each one's ends come from the source."""
    for section in file.iterfind("sectiondef[header]"):
        inside = _line(section.findall("memberdef")[0])
        first = max(number for number in range(inside) if "@{" in lines[number])
        last = min(number for number in range(inside, len(lines)) if "@}" in lines[number])
        text = markup.blocks(section.find("description"))
        yield Group(_code(section, "header"), text, first + 1, last + 1)


def _code(node: Element, tag: str) -> str:
    child = node.find(tag)
    return "" if child is None else " ".join("".join(child.itertext()).split())


def _line(node: Element) -> int:
    return int(node.findall("location")[0].attrib["line"])


def _text(node: Element) -> list[str]:
    tags = ("briefdescription", "detaileddescription")
    return [block for tag in tags for block in markup.blocks(node.find(tag))]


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
    return Item(kind, name, _line(node), f"{kind} {name}", text=_text(node), parts=parts)


def _member(node: Element) -> Item:
    kind, name, line, text = node.attrib["kind"], _code(node, "name"), _line(node), _text(node)
    if kind == "define":
        names = [_code(each, "defname") for each in node.iterfind("param")]
        written = f"{name}({', '.join(names)})" if names else name
        shape = f"({', '.join('_' for _ in names)})" if names else ""
        return Item("macro", name, line, written, shape, text, value=_code(node, "initializer"))
    if kind == "enum":
        return Item(kind, name, line, f"enum {name}", text=text, parts=list(_enumerators(node)))
    result, rest = _code(node, "type"), _code(node, "argsstring")
    shape = _declare(result, _unnamed(rest)).strip()
    return Item(kind, name, line, _declare(result, name + rest), shape, text)


def _enumerators(enum: Element) -> Iterator[Item]:
    base, steps = "0", -1
    for each in enum.iterfind("enumvalue"):
        given = _code(each, "initializer").removeprefix("=").strip()
        base, steps = (given, 0) if given else (base, steps + 1)
        value = str(int(base) + steps) if base.isdecimal() else f"{base} + {steps}"
        name = _code(each, "name")
        yield Item("enumerator", name, _line(enum), name, value, _text(each))
