# SPDX-License-Identifier: Apache-2.0
"""Decrypt a file of `ntru encrypt`, or of ntru_seal() on a device.

The output file is for its owner alone, and appears only once all of the input has verified.
Standard output gets each part as it verifies, so there only the exit code tells that it is whole.

example:
  ntru decrypt --key me.key firmware.bin.ntru -o copy.bin
"""

import argparse

from ntru import console
from ntru.commands import _files
from ntru.keys import keyfiles
from ntru.native import sealing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _files.add_stream_arguments(parser, "the private key", f"INPUT without {_files.SEALED_SUFFIX}")


def run(options: argparse.Namespace) -> None:
    _files.check_one_standard_input(options)
    source, output = options.input, options.output
    if output is None:
        if source != _files.STANDARD and source.suffix != _files.SEALED_SUFFIX:
            raise console.UsageError(f"{source} does not end in .ntru, so give --output FILE")
        output = source.with_suffix("")
    key = keyfiles.read_private(options.key)
    _files.transform("decrypted", sealing.decrypt, key, options, output)
