# SPDX-License-Identifier: Apache-2.0
"""Make a private key.

The file is for its owner alone, appears whole or not at all, and is replaced only with --force.
A new gateway*.key in a fleet's folder takes the old key out of the folder's other files.

example:
  ntru keygen me.key --set ees743ep1
  ntru pubkey me.key -o me.pub
"""

import argparse
from pathlib import Path

from ntru import console, keys
from ntru.commands import _files
from ntru.fleet import enrolment
from ntru.fleet import folder as fleet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", type=Path, metavar="FILE", help="or - for standard output")
    parser.add_argument(
        "--set",
        type=_files.set_name,
        default=keys.DEFAULT_SET,
        metavar="NAME",
        help="the parameter set; see `ntru sets` (default: %(default)s)",
    )
    _files.add_format(parser, ("pem", "blob", "hex", "base64"))
    parser.add_argument("--force", action="store_true", help="replace FILE; its key is lost")


def run(options: argparse.Namespace) -> None:
    _files.write_key(keys.generate(options.set), options, _files.STANDARD)
    folder = options.output.parent
    if options.output.match(enrolment.KEY_FILES) and (folder / enrolment.FILE).exists():
        try:
            fleet.follow_keys(folder)
        except (OSError, ValueError) as error:
            console.warn(f"other files in {folder} may still hold the old key: {error}")
