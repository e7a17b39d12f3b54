# SPDX-License-Identifier: Apache-2.0
"""`./run west`: west, in the environment that the demo and the tests use."""

import os
import sys
from pathlib import Path

from scripts.env import Unavailable, releases, say, zephyr


def main() -> None:
    arguments = sys.argv[1:]
    env = dict(os.environ)
    # These two make a workspace, so they cannot ask for one.
    if arguments[:1] not in (["init"], ["update"]):
        try:
            env = zephyr.require(dated=True).env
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
