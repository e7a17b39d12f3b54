# SPDX-License-Identifier: Apache-2.0
"""Encrypt a file of any size to a public key.

The format is that of ntru_seal(), so a device can open it. It does not say who made it.

example:
  ntru encrypt --key me.pub firmware.bin
  tar c logs | ntru encrypt --key me.pub - -o logs.tar.ntru
"""

import argparse
from pathlib import Path

from ntru.commands import _files
from ntru.keys import keyfiles
from ntru.native import sealing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _files.add_stream_arguments(parser, "the reader's key", f"INPUT{_files.SEALED_SUFFIX}")


def run(options: argparse.Namespace) -> None:
    _files.check_one_standard_input(options)
    source = options.input
    beside = source if source == _files.STANDARD else Path(f"{source}{_files.SEALED_SUFFIX}")
    key = keyfiles.read(options.key)
    _files.transform("encrypted", sealing.encrypt, key, options, options.output or beside)
