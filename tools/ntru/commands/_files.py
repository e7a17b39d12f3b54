# SPDX-License-Identifier: Apache-2.0
"""What the key commands share: their options, and their input and output files."""

import argparse
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from ntru import console, keys, secretfiles
from ntru.keys import keyfiles

STANDARD = Path("-")
SEALED_SUFFIX = ".ntru"


def set_name(text: str) -> str:
    """A type for argparse."""
    try:
        return keys.set_called(text).name
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_output(parser: argparse.ArgumentParser, default: str) -> None:
    text = f"where to write, or - for standard output (default: {default})"
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=text)
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def add_format(parser: argparse.ArgumentParser, choices: tuple[str, ...]) -> None:
    text = "default: by the file's name (.der, .bin, .raw, .hex), and otherwise pem"
    parser.add_argument("--format", choices=choices, type=str.lower, help=text)


def spare(output: Path, *inputs: Path) -> None:
    """Not even --force may replace what a command reads."""
    for path in inputs:
        if STANDARD not in (path, output) and output.is_file() and output.samefile(path):
            raise console.Failure(f"{output} is also an input of this command: write elsewhere")


@contextmanager
def writing(path: Path, force: bool, mode: int, binary: bool = True) -> Iterator[IO[bytes]]:
    """A file appears only if the block ends well. A pipe or a device is written as it goes."""
    if path == STANDARD:
        if binary and sys.stdout.isatty():
            raise console.UsageError("the output is binary: redirect it, or give --output FILE")
        yield sys.stdout.buffer
    elif path.is_char_device() or path.is_fifo():
        with path.open("wb") as file:
            yield file
    else:
        secretfiles.check_free(path, force)
        path = path.resolve() if path.is_symlink() else path
        with secretfiles.batch(path.parent) as batch:
            with batch.open(path, force, mode) as file:
                yield file
            with secretfiles.locked(path.parent):
                batch.publish()


def write_key(key: keys.Key, options: argparse.Namespace, source: Path) -> None:
    output = options.output or STANDARD
    form = options.format or keyfiles.format_for(output)
    content, facts = keyfiles.encode(key, form), {**keyfiles.describe(key), "format": form}
    if output == STANDARD and console.as_json:
        if not content.isascii():
            raise console.UsageError(f"{form} cannot go into JSON: give --output FILE")
        console.result({**facts, "key": content.decode()}, "")
        return
    spare(output, source)
    mode = secretfiles.PRIVATE if key.is_private else secretfiles.PUBLIC
    with writing(output, options.force, mode, not content.isascii()) as file:
        file.write(content)
    if output != STANDARD:
        text = f"{output}: {facts['kind']}, {key.set.name}, fingerprint {key.fingerprint}"
        console.result({**facts, "file": str(output)}, text)


def transform(
    verb: str,
    work: Callable[[keys.Key, IO[bytes]], Iterator[tuple[int, bytes]]],
    key: keys.Key,
    options: argparse.Namespace,
    output: Path,
) -> None:
    """Stream options.input through `work`, with progress, and report."""
    source, sealing = options.input, verb == "encrypted"
    if output == STANDARD and console.as_json:
        raise console.UsageError("--json and the data cannot share standard output: give --output")
    spare(output, source, options.key)
    read = written = 0
    mode = secretfiles.PUBLIC if sealing else secretfiles.PRIVATE
    with nullcontext(sys.stdin.buffer) if source == STANDARD else source.open("rb") as reader:
        status = os.fstat(reader.fileno())
        total = status.st_size if stat.S_ISREG(status.st_mode) else None
        with (
            writing(output, options.force, mode, sealing) as writer,
            console.progress(verb, total, "bytes") as advance,
        ):
            try:
                for count, data in work(key, reader):
                    writer.write(data)
                    read, written = read + count, written + len(data)
                    advance(count)
            except ValueError as error:
                rest = ". Discard the output" if written and output == STANDARD else ""
                raise console.Failure(f"{source}: {error}{rest}") from None
    if output != STANDARD:
        facts = {"file": str(output), "bytes_read": read, "bytes_written": written}
        text = f"{output}: {written:,} bytes, {verb} with the key {key.fingerprint[:8]}"
        console.result({**facts, "set": key.set.name, "fingerprint": key.fingerprint}, text)


def add_stream_arguments(parser: argparse.ArgumentParser, key: str, output: str) -> None:
    parser.add_argument("input", type=Path, metavar="INPUT", help="a file, or - for standard input")
    parser.add_argument("-k", "--key", type=Path, required=True, metavar="KEY", help=key)
    add_output(parser, output)


def check_one_standard_input(options: argparse.Namespace) -> None:
    if options.input == options.key == STANDARD:
        raise console.UsageError("the key and the data cannot both come from standard input")
