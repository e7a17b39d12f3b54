# SPDX-License-Identifier: Apache-2.0
"""Runs libFuzzer, under ASan and UBSan, over the parsers and state machines."""

import argparse
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from ntru.native import cbuild
from scripts import process
from scripts.env import ROOT, Unavailable, cache, debian
from tests.assurance.fuzz import fuzzers, lines
from tests.assurance.fuzz.fuzzers import FUZZERS

FOLDER = ROOT / "build" / "fuzz"

_PROGRESS = re.compile(r"^(#\d+\t|INFO: |\t).*\n", re.MULTILINE)


def _run_for(command, seconds, log):
    """Returns the exit status. The seconds are the processor's, so a busy machine does as much."""
    with log.open("wb") as output, process.started(command, output=output) as child:
        watched, stopping = psutil.Process(child.pid), False
        while child.poll() is None:
            # libFuzzer ends on this signal, once it has read the corpus and can handle it.
            due = not stopping and sum(watched.cpu_times()[:2]) >= seconds
            if due and (stopping := b"INITED" in log.read_bytes()):
                child.send_signal(signal.SIGUSR1)
            with suppress(subprocess.TimeoutExpired):
                child.wait(0.25)
    return child.returncode


def fuzz(fuzzer, seconds):
    folder = FOLDER / fuzzer.name
    log = folder / "log"
    with cache.exclusive(folder / "lock", f"fuzzing {fuzzer.name}"):
        # A copy, so that the sources can be built again during a long run.
        program = shutil.copy(fuzzers.build(fuzzer), folder / "fuzzer")
        flags = ("-print_final_stats=1", "-print_funcs=0")
        before = process.children_seconds()
        status = _run_for(fuzzers.command(fuzzer, program, folder, *flags), seconds, log)
        spent = process.children_seconds() - before
        text = log.read_text(errors="replace")
        reached = lines.reached(fuzzer, folder / "corpus") if status == 0 else {}
    if status != 0:
        print(_PROGRESS.sub("", text))
        print(f"{fuzzer.name}: FAILED after {spent:.0f} CPU-seconds. The log is {log}")
        if found := re.search(r"Test unit written to (.+)", text):
            print(f"To see it again: ./run fuzz {fuzzer.name} --replay {found[1]}")
        return False
    runs = int(re.search(r"number_of_executed_units: (\d+)", text)[1])
    missed = sorted(line for line, ran in reached.items() if not ran)
    (folder / "missed").write_text("".join(f"{file}:{number}\n" for file, number in missed))
    print(
        f"{fuzzer.name}: no finding in {runs:,} inputs and {spent:.0f} CPU-seconds;"
        f" {len(reached) - len(missed):,} of its subject's {len(reached):,} lines run"
    )
    return True


def main():
    parser = argparse.ArgumentParser(prog="./run fuzz", description=__doc__)
    parser.add_argument(
        "name", nargs="?", choices=FUZZERS, metavar="NAME", help=f"only one of {', '.join(FUZZERS)}"
    )
    parser.add_argument(
        "--seconds", type=int, default=60, metavar="N", help="of CPU time for each (default: 60)"
    )
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run NAME on this input alone")
    options = parser.parse_args()
    if options.seconds < 1:
        parser.error("--seconds must be at least 1")
    if options.replay and not options.name:
        parser.error("--replay needs the NAME of the fuzzer")
    if options.replay and not options.replay.is_file():
        parser.error(f"{options.replay} is not a file")

    debian.require(*debian.FUZZ, "llvm")
    if options.replay:
        program = fuzzers.build(FUZZERS[options.name])
        return 0 if process.run([program, options.replay.resolve()], 600).ok else 1
    chosen = [FUZZERS[options.name]] if options.name else FUZZERS.values()
    results = [fuzz(fuzzer, options.seconds) for fuzzer in chosen]
    return 0 if all(results) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Unavailable, cbuild.BuildError, subprocess.CalledProcessError) as error:
        sys.exit(f"./run fuzz: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
