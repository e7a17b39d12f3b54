# SPDX-License-Identifier: Apache-2.0
"""Line coverage of the core's C by the host's C tests, from gcov. Fails below the target."""

import argparse
import json
import runpy
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ntru.native import cbuild
from tests.conftest import TEST_NAME
from tests.support.host import Build

TARGET = 95
#: Its builds need AddressSanitizer's frames.
LEFT_OUT = "residue"


def programs():
    for main in sorted((cbuild.ROOT / "tests").rglob("test_*.c")):
        recipe = main.with_name("builds.py")
        if TEST_NAME.search(main.read_text()) and main.parent.name != LEFT_OUT:
            builds = runpy.run_path(str(recipe))["BUILDS"] if recipe.exists() else {"": Build()}
            for build in builds.values():
                flags = (*build.flags, "-O1", "-fno-sanitize=all", "-fno-inline", "--coverage")
                yield replace(build, flags=(*flags, "-Wno-error")).program(main, "-lcmocka")


def run(program):
    done = subprocess.run([program], capture_output=True, text=True, errors="replace", timeout=1800)
    if done.returncode != 0:
        sys.exit(f"./run coverage: {program} failed:\n{done.stdout}{done.stderr}")


def counted(folders):
    """By file and line, whether any build ran it."""
    lines = defaultdict(dict)
    for notes in (notes for folder in folders for notes in folder.glob("*.gcno")):
        with tempfile.TemporaryDirectory() as scratch:
            command = [shutil.which("gcov") or "gcov", "--json-format", "--stdout", notes]
            text = subprocess.run(command, cwd=scratch, capture_output=True, check=True).stdout
        for file in json.loads(text)["files"]:
            if (path := Path(file["file"])).is_relative_to(cbuild.CORE):
                ran = lines[path.relative_to(cbuild.CORE)]
                for line in file["lines"]:
                    number = line["line_number"]
                    ran[number] = ran.get(number, False) or line["count"] > 0
    return lines


def main():
    parser = argparse.ArgumentParser(prog="./run coverage", description=__doc__)
    parser.add_argument("--missed", action="store_true", help="list the lines that never ran")
    options = parser.parse_args()
    built = list(programs())
    folders = {program.parent for program in built}
    for counts in (counts for folder in folders for counts in folder.glob("*.gcda")):
        counts.unlink()
    with ThreadPoolExecutor() as pool:
        list(pool.map(run, built))

    parts = defaultdict(list)
    for file, lines in sorted(counted(folders).items()):
        parts[file.parts[0]] += lines.values()
        if options.missed and (missed := [str(n) for n, ran in sorted(lines.items()) if not ran]):
            print(f"{file}: {', '.join(missed)}")
    parts["all"] = [ran for lines in parts.values() for ran in lines]
    for name, lines in parts.items():
        print(f"{name:10}{sum(lines):6,} of {len(lines):5,} lines {sum(lines) / len(lines):7.1%}")
    met = 100 * sum(parts["all"]) >= TARGET * len(parts["all"])
    print(f"The target of {TARGET} % is {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except cbuild.BuildError as error:
        sys.exit(f"./run coverage: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
