# SPDX-License-Identifier: Apache-2.0
"""All that users' code, configuration and scripts can name, as one line for each fact.

Words after a comma at the end of a line only give more, such as ", optional". So the line without
them holds too.
"""

import os
import re
import subprocess
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import yaml

from scripts.api.headers import Header

LIST = "tests/assurance/compat/surface.txt"
_TOP = "# What every later release must keep. `./run api` adds lines; never remove or change one.\n"

_SOURCES = ("boards", "drivers", "samples", "subsys", "sysbuild")
_USER_DOCS = ("README.md", "docs/guide/*.md", "docs/reference/*.md", "samples/*/README.md")
#: The kinds of line that no header shows.
_BY_NAME = {"binding", "board", "choice", "command", "flag", "kconfig", "property", "shell"}
#: This verb passes its arguments on.
_NO_PARSER = "west"


def of(root: Path, headers: Sequence[Header], verbs: Collection[str] | None = None) -> set[str]:
    """The surface of the checkout at `root`; of its commands, only `verbs` if they are given."""
    parts = (_code(headers), _kconfig(root), _devicetree(root), _shell(root), _verbs(root, verbs))
    return {line for part in parts for line in part}


def shown(root: Path, lines: Iterable[str]) -> set[str]:
    """Those that a user can know of: from the public headers, or by name from the user docs."""
    docs = "\n".join(page.read_text() for pattern in _USER_DOCS for page in root.glob(pattern))
    words = set(re.findall(r"#?[\w-]+(?:,[\w-]+)?", docs))
    words |= {word.rpartition("CONFIG_")[2] for word in words}

    def is_shown(line: str) -> bool:
        kind, *names = line.partition(":")[0].split()
        names = [name for name in names if not re.fullmatch(r"_|argument|\d+", name)]
        return kind not in _BY_NAME or {name.rpartition("CONFIG_")[2] for name in names} <= words

    return set(filter(is_shown, lines))


def listed(root: Path) -> set[str]:
    return {line for line in (root / LIST).read_text().splitlines() if not line.startswith("#")}


def verbs_in(lines: Iterable[str]) -> set[str]:
    return {line.split()[1] for line in lines if line.startswith("command ")}


def missing(promised: Collection[str], present: Collection[str]) -> list[str]:
    kept = {*present, *(re.sub(r", (optional|settable)$", "", line) for line in present)}
    return sorted(set(promised) - kept)


def extend(root: Path, present: Collection[str]) -> list[str]:
    """Add to the list what it lacks, and return that."""
    old = listed(root)
    (root / LIST).write_text(_TOP + "".join(f"{line}\n" for line in sorted({*old, *present})))
    return sorted(set(present) - old)


def _code(headers: Sequence[Header]) -> Iterator[str]:
    for header in headers:
        for item in header.items:
            yield f"{item.kind} {header.name} {item.name}: {item.shape}".removesuffix(": ")
            for part in item.parts:
                yield f"member {header.name} {item.name}.{part.name}: {part.shape}"


def _files(root: Path, pattern: str) -> Iterator[Path]:
    return (file for folder in _SOURCES for file in (root / folder).rglob(pattern))


def _kconfig(root: Path) -> Iterator[str]:
    """A symbol with neither a prompt nor help is internal. Kconfiglib would need Zephyr's tree."""
    for file in _files(root, "Kconfig*"):
        place = file.relative_to(root).parts
        prefix = "SB_CONFIG" if "sysbuild" in (place[0], file.suffix[1:]) else "CONFIG"
        symbols = re.findall(r"(?m)^(?:menu)?config (\w+)\n((?:\t.*\n|\n)*)", file.read_text())
        for name, body in symbols:
            kind = re.search(r"(?m)^\t(?:def_)?(bool|int|hex|string)\b", body)
            prompt = re.search(r'(?m)^\t(bool|int|hex|string|prompt) "', body)
            if kind and (prompt or "\thelp\n" in body):
                yield f"kconfig {prefix}_{name}: {kind[1]}{', settable' if prompt else ''}"


def _devicetree(root: Path) -> Iterator[str]:
    for file in (root / "boards").rglob("board.yml"):
        yield f"board {yaml.safe_load(file.read_text())['board']['name']}"
    for file in (root / "dts/bindings").rglob("*.yaml"):
        binding = yaml.safe_load(file.read_text())
        name = binding["compatible"]
        yield f"binding {name}"
        for key, facts in binding.get("properties", {}).items():
            optional = "" if facts.get("required") else ", optional"
            yield f"property {name} {key}: {facts.get('type', 'inherited')}{optional}"
            yield from (f"choice {name} {key} {each}" for each in facts.get("enum", ()))


def _shell(root: Path) -> Iterator[str]:
    """From the calls of Zephyr's SHELL_ macros, with a line for each count of arguments."""
    for file in _files(root, "*.c"):
        text = re.sub(r'(?s)/\*.*?\*/|"(?:\\.|[^"\\])*"', "", file.read_text())
        calls = re.findall(r"(?m)^SHELL_(\w+)\(([^;]*)\);", text)
        sets = {
            rest.partition(",")[0].strip(): re.findall(r"SHELL_CMD(?:_ARG)?\(([^()]*)\)", rest)
            for macro, rest in calls
            if macro == "STATIC_SUBCMD_SET_CREATE"
        }
        for macro, rest in calls:
            if macro == "SUBCMD_ADD":
                parent, rest = rest.split("),", 1)
                yield from _shell_command(re.findall(r"\w+", parent), rest, sets)
            elif macro in ("CMD_REGISTER", "CMD_ARG_REGISTER"):
                yield from _shell_command([], rest, sets)


def _shell_command(parent: list[str], arguments: str, sets: dict[str, list[str]]) -> Iterator[str]:
    name, children, _help, _handler, *counts = (
        word.strip("& \t\n") for word in arguments.split(",")
    )
    words = [*parent, name]
    needed, optional = (int(count) if count.isdecimal() else 0 for count in counts or ("", ""))
    least = max(needed - 1, 0)  # Zephyr counts the command's own name.
    for count in range(least, least + optional + 1):
        yield " ".join(["shell", *words, *"_" * count])
    for child in sets.get(children, ()):
        yield from _shell_command(words, child, sets)


def _verbs(root: Path, wanted: Collection[str] | None) -> Iterator[str]:
    found = re.findall(r"(?m)^([\w-]+)\) .*\bmodule=([\w.]+)", (root / "run").read_text())
    modules = {verb: module for verb, module in found if wanted is None or verb in wanted}
    if modules.pop(_NO_PARSER, None):
        yield f"command {_NO_PARSER}"
    command = [sys.executable, "-P", str(Path(__file__).with_name("commands.py"))]
    command += [f"{verb}={module}" for verb, module in modules.items()]
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(root), str(root / "tools")])}
    yield from subprocess.check_output(command, env=env, text=True, timeout=200).splitlines()
