# SPDX-License-Identifier: Apache-2.0
"""Builds tainted.c for the host, and reports what Valgrind finds in it."""

import dataclasses
import os
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from ntru.native import cbuild, recipe

HERE = Path(__file__).parent
KINDS = {"UninitCondition": "a branch", "UninitValue": "an address"}


@dataclasses.dataclass(frozen=True)
class Finding:
    kind: str
    stack: tuple  # of (function, "file:line"), innermost first

    def __str__(self):
        return f"{self.kind} in " + ", from ".join(f"{name} ({at})" for name, at in self.stack[:4])


def clang():
    """The name of an installed Clang, which may have its version in it; or None."""
    folders = map(Path, os.get_exec_path())
    names = {p.name for f in folders for glob in ("clang", "clang-[0-9]*") for p in f.glob(glob)}
    return max(names, default=None)


def findings(options, sets, compiler="gcc", flags="-O2"):
    options = dataclasses.replace(options, extra=(*options.extra, "LINK", "SEAL", "AEAD_DIRECT"))
    files = [HERE / "tainted.c", HERE / "ends.c", *cbuild.sources(recipe.LINK_FOLDERS)]
    # Valgrind before 3.20 cannot read Clang's DWARF 5.
    flags = (*flags.split(), "-gdwarf-4", "-DNTRU_CHECK_VALGRIND")
    libraries = ("-lmbedcrypto",) * (options.hash == "psa")
    program = cbuild.build("tainted", files, options, flags, libraries, compiler)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.xml"
        command = ["valgrind", "--xml=yes", f"--xml-file={report}", "--leak-check=no"]
        command += [program, *sets]
        done = subprocess.run(command, capture_output=True, text=True, timeout=280)
        assert (done.returncode, done.stdout) == (0, "done\n"), done.stdout + done.stderr
        errors = ElementTree.parse(report).iter("error")
        return [_finding(e) for e in errors if not e.findtext("kind").startswith("Leak_")]


def _finding(error):
    stack = tuple(
        (frame.findtext("fn"), f"{frame.findtext('file')}:{frame.findtext('line')}")
        for frame in error.find("stack")
    )
    return Finding(KINDS.get(error.findtext("kind"), error.findtext("kind")), stack)
