# SPDX-License-Identifier: Apache-2.0
"""The options that say which firmware a node runs."""

import argparse
from pathlib import Path

from ntru.fleet import images


def add_arguments(group: argparse._MutuallyExclusiveGroup) -> None:
    group.add_argument(
        "--board",
        choices=images.BOARDS,
        metavar="NAME",
        help=f"for the node sample on {' or '.join(images.BOARDS)} (default: what DIR remembers)",
    )
    group.add_argument("--build", type=Path, metavar="FOLDER", help="for the firmware built there")


def given(options: argparse.Namespace) -> images.Target | None:
    return images.from_build(options.build) if options.build else images.BOARDS.get(options.board)
