# SPDX-License-Identifier: Apache-2.0
"""`./run west`: west, in the environment that the demo and the tests use."""

import argparse
import os
import sys
from pathlib import Path

from scripts.env import Unavailable, releases, riscv, say, zephyr


def boards_in(arguments: list[str]) -> list[str]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    names = ("-p", "--platform") if arguments[:1] == ["twister"] else ("-b", "--board")
    parser.add_argument(*names, dest="boards", action="append", nargs="?")
    return list(filter(None, parser.parse_known_args(arguments)[0].boards or []))


def main() -> None:
    arguments = sys.argv[1:]
    env = dict(os.environ)
    # These two make a workspace, so they cannot ask for one.
    if arguments[:1] not in (["init"], ["update"]):
        try:
            found = zephyr.require(dated=True)
            env = found.env
            if any(riscv.is_needed(board, found.base) for board in boards_in(arguments)):
                env |= riscv.require()
        except Unavailable as error:
            say(f"./run: {error}")
            sys.exit(1)
    if arguments[:1] in (["twister"], ["boards"]):  # These do not find our boards by themselves.
        root = releases.board_root(Path(env["ZEPHYR_BASE"]))
        folder = root / "boards" if arguments[0] == "twister" else root
        arguments.insert(1, f"--board-root={folder}")
    os.execvpe("west", ["west", *arguments], env)


if __name__ == "__main__":
    main()
