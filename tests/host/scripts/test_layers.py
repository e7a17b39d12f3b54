# SPDX-License-Identifier: Apache-2.0
"""Dependencies point one way: between folders, between Python files, and between C headers."""

import ast
import graphlib
import os
import re
import subprocess
from pathlib import Path

import pytest

from scripts.env import ROOT

#: What each package may import, besides itself.
BELOW = {"ntru": set(), "scripts": {"ntru"}, "bench": {"ntru", "scripts"}}
BELOW["tests"] = set(BELOW)
#: All that a benchmark shares with the verbs of ./run: the emulators, and what they stand on.
EMULATORS = ("scripts.emulators", "scripts.fpga.board")
SHARED = (*EMULATORS, "scripts.env", "scripts.process", "scripts.sets")
INCLUDE_PATH = ("include", "subsys/ntru", "compat/include", "tests/support")


def files(*patterns):
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [name for name in names if (ROOT / name).is_file()]


def imported(path, modules):
    """Wherever in the file, so an import inside a function counts too."""
    for node in ast.walk(ast.parse((ROOT / path).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}: imports are absolute"
            names = (f"{node.module}.{each.name}" for each in node.names)
            yield from (name if name in modules else node.module for name in names)


@pytest.fixture(scope="module")
def imports():
    modules = {
        re.sub(r"^tools/|(/__init__)?\.py$", "", path).replace("/", "."): path
        for path in files("*.py")
    }
    return {
        name: {each for each in imported(path, modules) if each.split(".")[0] in BELOW} - {name}
        for name, path in modules.items()
    }


def included(path):
    folders = (Path(path).parent, *map(Path, INCLUDE_PATH))
    for name in re.findall(r'(?m)^\s*#\s*include [<"](.+?)[>"]', (ROOT / path).read_text()):
        found = (os.path.normpath(folder / name) for folder in folders)
        yield from [each for each in found if (ROOT / each).is_file()][:1]


@pytest.fixture(scope="module")
def includes():
    return {path: set(included(path)) for path in files("*.c", "*.h", "*.cpp", "*.inc")}


def test_a_package_imports_only_those_below_it(imports):
    def allowed(user, used):
        top, other = user.split(".")[0], used.split(".")[0]
        if (top, other) == ("bench", "scripts"):
            return used.startswith(SHARED)
        return other == top or other in BELOW.get(top, {"ntru", "scripts"})

    pairs = [(user, used) for user, all_used in imports.items() for used in all_used]
    assert ("ntru.cli", "ntru.console") in pairs
    assert [pair for pair in pairs if not allowed(*pair)] == []


def test_no_python_files_import_each_other(imports):
    graphlib.TopologicalSorter(imports).prepare()


def test_no_c_files_include_each_other(includes):
    assert "include/ntru/ntru.h" in includes["include/ntru/link.h"]
    graphlib.TopologicalSorter(includes).prepare()


def test_nothing_takes_code_from_a_sample(includes):
    outside = {user: used for user, used in includes.items() if not user.startswith("samples/")}
    assert not [user for user, used in outside.items() for it in used if it.startswith("samples/")]
