# SPDX-License-Identifier: Apache-2.0
"""Write a key in another format. A private key stays private.

example:
  ntru convert me.key --format blob -o me.bin
  ntru convert theirs.pk --from-raw -o theirs.pub
"""

import argparse

from ntru.commands import _files, pubkey
from ntru.keys import keyfiles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pubkey.add_arguments(parser)
    parser.add_argument(
        "--from-raw",
        action="store_true",
        help="KEY is Streamlined NTRU Prime's standard bytes, as other libraries write them",
    )


def run(options: argparse.Namespace) -> None:
    _files.write_key(keyfiles.read(options.key, options.from_raw), options, options.key)
