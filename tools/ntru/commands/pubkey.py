# SPDX-License-Identifier: Apache-2.0
"""Write the public half of a key.

`blob` and `der` are the reference NTRUEncrypt's formats, and `raw` is Streamlined NTRU Prime's.
`base64` is what a Zephyr gateway's shell takes.

example:
  ntru pubkey me.key -o me.pub
  ntru pubkey me.pub --format der -o me.der
"""

import argparse
from pathlib import Path

from ntru.commands import _files
from ntru.keys import keyfiles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("key", type=Path, metavar="KEY", help="private or public, in any format")
    _files.add_output(parser, "-")
    _files.add_format(parser, keyfiles.FORMATS)


def run(options: argparse.Namespace) -> None:
    _files.write_key(keyfiles.read(options.key).public(), options, options.key)
