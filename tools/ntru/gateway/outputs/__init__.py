# SPDX-License-Identifier: Apache-2.0
"""Where stored readings go. Each output follows the store at its own pace."""

import argparse
import os
from pathlib import Path

from ntru import console
from ntru.gateway.outputs import broker, files, formats, stream
from ntru.gateway.outputs.base import Output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("files", "- is standard output")
    group.add_argument("--jsonl", metavar="FILE", help="append a line of JSON for each reading")
    group.add_argument("--csv", metavar="FILE", help="append a row for each value")
    broker.add_arguments(parser)


def chosen(options: argparse.Namespace) -> list[Output]:
    wanted = [(options.jsonl, formats.JSON_LINES), (options.csv, formats.CSV)]
    names = [os.path.realpath(name) for name, _ in wanted if name is not None]
    if len(set(names)) < len(names):
        raise console.UsageError("--jsonl and --csv name the same file")
    outputs: list[Output] = [
        stream.Stream(form) if name == "-" else files.File(Path(name), form)
        for name, form in wanted
        if name is not None
    ]
    if (settings := broker.chosen(options)) is not None:
        from ntru.gateway.outputs import mqtt  # Its library is slow to import.

        outputs.append(mqtt.Mqtt(settings))
    return outputs
