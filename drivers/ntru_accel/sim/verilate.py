# SPDX-License-Identifier: Apache-2.0
"""Verilates the accelerator into a shared library for Renode, and prints its path."""

import argparse
import hashlib
import shutil
import sys
from pathlib import Path

# Renode runs this with the system's Python.
sys.path.insert(0, str(Path(__file__).resolve().parents[3]))

from scripts.env import Unavailable, cache, debian

HERE = Path(__file__).resolve().parent
LIBRARY = "libntru_accel.so"


def library(lanes: int, max_n: int, engine: int, plus: int) -> Path:
    """From the cache, unless the sources have changed. Raises Unavailable."""
    rtl = sorted(file for file in (HERE.parent / "rtl").iterdir() if file.suffix in (".v", ".sv"))
    sources = [*rtl, HERE / "pins.cpp"]
    options = ["--cc", "--exe", "--build", "--prefix", "Vntru_accel", "-o", LIBRARY]
    options += ["--top-module", "ntru_accel_plus" if plus else "ntru_accel"]
    options += [f"-GM={lanes}", f"-GN_MAX={max_n}", f"-GENGINE={engine}"]
    options += ["-O3", "--x-initial", "unique"]
    options += ["-CFLAGS", "-fPIC -fvisibility=hidden", "-LDFLAGS", "-shared"]
    digest = hashlib.sha256(repr([options, *map(Path.read_bytes, sources)]).encode()).hexdigest()

    def build(folder: Path) -> None:
        debian.require(*debian.VERILATOR)
        objects = folder / "objects"
        objects.mkdir(parents=True)
        # Verilator's makefile cannot take a source whose path has a space.
        names = [Path(shutil.copy(file, objects)).name for file in sources]
        command = ["verilator", *options, "--Mdir", ".", *names]
        cache.step("verilate the accelerator", command, cwd=objects)
        (objects / LIBRARY).rename(folder / LIBRARY)
        shutil.rmtree(objects)

    return cache.install(f"accel-{digest[:16]}", digest, build) / LIBRARY


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lanes", type=int)
    parser.add_argument("max_n", type=int)
    parser.add_argument("engine", type=int, choices=(0, 1))
    parser.add_argument("plus", type=int, choices=(0, 1), nargs="?", default=0)
    arguments = parser.parse_args()
    try:
        print(library(arguments.lanes, arguments.max_n, arguments.engine, arguments.plus))
    except Unavailable as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
