# SPDX-License-Identifier: Apache-2.0
"""Runs pytest over tests/, and Twister over tests/ and samples/."""

import argparse
import fnmatch
import os
import sys
from pathlib import Path

from scripts.env import ROOT, Unavailable, peer, say, zephyr
from scripts.test import host, twister
from scripts.test.tally import Tally

#: Seconds, for pytest and for Twister each. A single test has a shorter limit of its own.
TIMEOUT = 1800
FULL_TIMEOUT = 4 * 3600


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run test", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", type=Path, help="only these folders or files")
    add("--full", action="store_true", help="add the slow tests")
    add("--require-zephyr", action="store_true", help="without Zephyr, fail and do not skip")
    add("-k", metavar="EXPRESSION", help="only the pytest tests that match")
    add("-p", metavar="BOARD", help="only the Twister scenarios on this board")
    add("-s", metavar="PATTERN", help="only the Twister scenarios so named; * matches anything")
    options = parser.parse_args()
    if options.k and (options.p or options.s):
        parser.error("-k picks from pytest, and -p and -s from Twister: give one kind")
    for path in options.paths:
        if not path.exists():
            parser.error(f"there is no {path}")
    options.paths = [path.resolve() for path in options.paths]
    return options


def twister_jobs(options: argparse.Namespace) -> list[twister.Job]:
    if options.k:
        return []
    return [
        job
        for job in twister.find_jobs(options.paths or [ROOT / "tests", ROOT / "samples"])
        if (options.full or not job.full)
        and options.p in (None, job.board)
        and fnmatch.fnmatchcase(job.scenario, options.s or "*")
    ]


def main() -> int:
    options = parse()
    jobs = twister_jobs(options)
    timeout = FULL_TIMEOUT if options.full else TIMEOUT
    tally = Tally()

    found, reason = None, ""
    try:
        found = zephyr.require()
    except Unavailable as error:
        reason = str(error)
        say(f"Running only the tests that need no Zephyr: {reason}")

    if not (options.p or options.s):
        env = dict(found.env if found else os.environ)
        try:
            peer.require()  # Here, so that its progress shows.
        except Unavailable as error:
            say(f"Running without the live peer: {error}")
        arguments = [*map(str, options.paths), f"--no-zephyr={reason}", "-k", options.k or ""]
        # The slowest files have few tests each, and would otherwise come last.
        arguments += ["--no-loadscope-reorder"] if options.full else ["-m", "not full"]
        arguments += ["--require-zephyr"] if options.require_zephyr else []
        host.run(arguments, env, timeout, tally)

    if found is None:
        missed = tally.failed if options.require_zephyr else tally.skipped
        missed += [(str(job), reason) for job in jobs]
    elif jobs:
        twister.run(jobs, found, ROOT / "build" / "twister", timeout, tally)

    if tally == Tally():
        tally.failed.append(("./run test", "no test matches"))
    print(tally.report())
    return 1 if tally.failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
