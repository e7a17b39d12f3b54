# SPDX-License-Identifier: Apache-2.0
"""Runs clang-format, clang-tidy, ruff, mypy, shellcheck and Verilator over the project's files."""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from scripts import process
from scripts.env import ROOT
from scripts.lint import rtl, tidy

TIMEOUT = 600
SOURCES = (".c", ".h", ".S", ".py", ".sh", ".cmake", ".cs", ".js", ".robot", ".cpp", ".hpp", ".v")


def project_files(paths: Sequence[Path]) -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]
    names = subprocess.check_output([*command, *map(str, paths)], cwd=ROOT, text=True).split("\0")
    return sorted({Path(name) for name in names if (ROOT / name).is_file()})


def head(file: Path) -> bytes:
    return b"\n".join((ROOT / file).read_bytes().splitlines()[:2])


def is_shell(file: Path) -> bool:
    return head(file).startswith((b"#!/bin/sh", b"#!/bin/bash", b"#!/usr/bin/env bash"))


def has_licence(files: Sequence[Path]) -> bool:
    lacking = [file for file in files if b"SPDX-License-Identifier: Apache-2.0" not in head(file)]
    for file in lacking:
        print(f"{file}:1: the SPDX line is missing")
    return not lacking


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run lint", description=__doc__)
    parser.add_argument("paths", nargs="*", metavar="PATH", type=Path, help="only these")
    parser.add_argument("--fix", action="store_true", help="reformat, and apply ruff's fixes")
    options = parser.parse_args()
    files = project_files([path.resolve() for path in options.paths])
    if not files:
        parser.error("no file of the project is there")

    c = [file for file in files if file.suffix in (".c", ".h")]
    cpp = [file for file in files if file.suffix in (".cpp", ".hpp")]
    python = [file for file in files if file.suffix == ".py"]
    shell = list(filter(is_shell, files))
    fix = options.fix
    tools = {
        "clang-format": (["-i"] if fix else ["--dry-run", "-Werror"], c + cpp),
        "ruff format": (["--quiet"] if fix else ["--quiet", "--diff"], python),
        "ruff check": (["--quiet", "--fix"] if fix else ["--quiet"], python),
        "mypy": (["--no-error-summary"], [file for file in python if file.parts[0] != "tests"]),
        "shellcheck": ([], shell),
    }
    results = {"SPDX": has_licence([f for f in files if f.suffix in SOURCES] + shell)}
    for tool, (flags, targets) in tools.items():
        if targets:
            results[tool] = process.run([*tool.split(), *flags, *targets], TIMEOUT, cwd=ROOT).ok
    if c:
        results["clang-tidy"] = tidy.check([ROOT / file for file in c if file.suffix == ".c"])
    if verilog := [file for file in files if file.suffix == ".v"]:
        results["verilator"] = rtl.check(verilog)

    failed = [tool for tool, ok in results.items() if not ok]
    print(f"lint failed: {', '.join(failed)}" if failed else f"lint passed: {', '.join(results)}")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
