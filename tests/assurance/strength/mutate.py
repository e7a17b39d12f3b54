# SPDX-License-Identifier: Apache-2.0
"""Takes out each security check and each wipe in turn, and expects a test to fail."""

import argparse
import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager, suppress

from scripts import process
from scripts.env import ROOT, Unavailable, cache, zephyr
from scripts.test.tally import Tally
from tests.assurance.strength import mutants

#: A copy of the project, so that an interrupted run leaves no edit behind. Its builds are reused.
COPY = ROOT / "build" / "mutants"
CORE = COPY / "subsys" / "ntru"
TIMEOUT = 1200


class Broken(Exception):
    """The tests did not run, which shows nothing."""


def refresh():
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listing = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    files = {file for file in listing.split("\0") if (ROOT / file).is_file()}
    for file in files:
        copy, data = COPY / file, (ROOT / file).read_bytes()
        if not copy.exists() or copy.read_bytes() != data:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
    for copy in CORE.rglob("*.*"):
        if str(copy.relative_to(COPY)) not in files:
            copy.unlink()


@contextmanager
def applied(edits):
    originals = {edit.file: (CORE / edit.file).read_text() for edit in edits}
    try:
        for edit in sorted(edits, key=lambda edit: -edit.start):
            text = (CORE / edit.file).read_text()
            (CORE / edit.file).write_text(text[: edit.start] + edit.text + text[edit.end :])
        yield
    finally:
        for file, text in originals.items():
            (CORE / file).write_text(text)


def first_failure(suite, env):
    """The name of a test that fails, or None."""
    command = [sys.executable, "-m", "pytest", "-q", "-x", "-rf", "--tb=short", *shlex.split(suite)]
    result = process.run(command, TIMEOUT, env, COPY, capture=True)
    failed = re.search(r"^FAILED (\S+)", result.output, re.MULTILINE)
    if result.ok and " passed" in result.output:
        return None
    if failed is None or "BuildError" in result.output:
        raise Broken(f"pytest {suite} did not run:\n{result.output[-3000:]}")
    return failed[1]


def kill(mutant, env, sound):
    """The test that notices the mutant, or None. `sound` has the suites that pass without it."""
    for suite in mutant.suites:
        if suite not in sound and (failed := first_failure(suite, env)):
            raise Broken(f"{failed} fails with nothing taken out")
        sound.add(suite)
        with applied(mutant.edits):
            if failed := first_failure(suite, env):
                return failed
    return None


def main():
    parser = argparse.ArgumentParser(prog="./run mutate", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a start: check, wipe/link, ...")
    parser.add_argument("--list", action="store_true", help="only name the mutants")
    options = parser.parse_args()
    every = mutants.every()
    for start in options.names:
        if not any(name.startswith(start) for name in every):
            parser.error(f"no mutant's name starts with '{start}'; --list has them")
    chosen = [name for name in every if name.startswith(tuple(options.names) or "")]
    if options.list:
        print(*chosen, sep="\n")
        return 0

    env, tally, sound = dict(os.environ), Tally(), set()
    with suppress(Unavailable):  # Only some tests need Zephyr.
        env = dict(zephyr.require(emulator=False).env)
    env["PYTHONPATH"] = f"{COPY}:{COPY / 'tools'}"
    with cache.exclusive(COPY.with_suffix(".lock"), "running mutants"):
        refresh()
        for name in chosen:
            if killer := kill(every[name], env, sound):
                tally.passed += 1
            else:
                tally.failed.append((name, "no test noticed"))
            print(f"{name}: {killer or 'NO TEST NOTICED'}", flush=True)
    print(tally.report())
    return 1 if tally.failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Broken, LookupError, Unavailable) as error:
        sys.exit(f"./run mutate: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
