# SPDX-License-Identifier: Apache-2.0
"""A LiteX system with a VexRiscv and the accelerator, for the ULX3S-85F."""

import argparse
import subprocess
import sys
from pathlib import Path

from scripts.emulators.rtl_design import ToolFailed
from scripts.env import Unavailable, say
from scripts.fpga import bitstream, flash, simulator


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./run fpga", description=__doc__)
    verbs = parser.add_subparsers(required=True, metavar="VERB")

    verb = verbs.add_parser("build", help="make the bitstream, and check its timing")
    verb.set_defaults(run=_build)
    verb.add_argument("folder", type=Path, metavar="FOLDER")
    verb.add_argument("--seed", type=int, default=1, metavar="N", help="of the placement")

    verb = verbs.add_parser("flash", help="write to the board's flash, or to the simulator's")
    verb.set_defaults(run=_flash)
    verb.add_argument(
        "items",
        nargs="+",
        type=Path,
        metavar="ITEM",
        help="a .bit file, a folder of west build, or the {} of ntru flash",
    )
    verb.add_argument("--file", type=Path, help="the simulator's flash, in place of the board")

    verb = verbs.add_parser("simulate", help="run it in Verilator, with the console here")
    verb.set_defaults(run=_simulate)
    verb.add_argument("file", type=Path, metavar="FILE", help="the flash")
    verb.add_argument("--link", type=Path, metavar="NAME", help="a new terminal for the link")
    return parser.parse_args()


def _build(options: argparse.Namespace) -> None:
    print(bitstream.build(options.folder, options.seed), end="")


def _flash(options: argparse.Namespace) -> None:
    # All are read first, so that a mistake in one writes nothing.
    for path, piece in [(path, flash.piece(path)) for path in options.items]:
        if options.file:
            flash.to_file(piece, options.file)
        else:
            flash.to_board(piece)
        say(f"Wrote {path} at {piece.offset:#x}")


def _simulate(options: argparse.Namespace) -> None:
    flash.check_file(options.file)
    with simulator.command(options.file, None, options.link) as (command, folder):
        say("Running. Ctrl-C cuts the power.")
        sys.exit(subprocess.run(command, cwd=folder, check=False).returncode)


def main() -> None:
    options = _parse()
    try:
        options.run(options)
    except (ToolFailed, Unavailable, ValueError) as error:
        sys.exit(f"./run fpga: {error}")
    except OSError as error:
        sys.exit(f"./run fpga: {error.filename}: {error.strerror}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
