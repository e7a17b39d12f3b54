# SPDX-License-Identifier: Apache-2.0
"""Encrypts and decrypts random messages on the host, with a new key for each thousand."""

import argparse
import subprocess
import sys
from pathlib import Path

from ntru.native import cbuild
from tests.support.host import SUPPORT


def good_trips(name, count):
    files = [Path(__file__).with_suffix(".c"), SUPPORT / "prng.c", *cbuild.sources()]
    options = cbuild.Options(cbuild.ALL_SETS)
    program = cbuild.build("round_trips", files, options, ("-O3", "-march=native", f"-I{SUPPORT}"))
    return int(subprocess.run([program, name, str(count)], capture_output=True, check=True).stdout)


def main():
    parser = argparse.ArgumentParser(prog="./run round-trips", description=__doc__)
    add = parser.add_argument
    add("set", nargs="?", type=str.lower, choices=cbuild.ALL_SETS, metavar="SET", help="or all")
    add("--count", type=int, default=1_000_000, metavar="N", help="for each set (a million)")
    options = parser.parse_args()
    if not 1 <= options.count < 2**32:
        parser.error("--count is from 1 to 2^32 - 1")
    status = 0
    for name in [options.set] if options.set else cbuild.ALL_SETS:
        failed = options.count - good_trips(name, options.count)
        print(f"{name}: {options.count:,} round trips, {failed:,} failed", flush=True)
        status |= failed != 0
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (cbuild.BuildError, subprocess.CalledProcessError) as error:
        sys.exit(f"./run round-trips: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
