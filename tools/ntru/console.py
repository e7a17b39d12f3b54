# SPDX-License-Identifier: Apache-2.0
"""What commands print. Results go to standard output, and everything else to standard error."""

import json
import os
import queue
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

#: Set by `--json`. Results, notes, warnings and errors are then one JSON object a line.
as_json = False

#: Where standard error is not a terminal, progress is a line at this interval, in seconds.
PROGRESS_INTERVAL = 2.0

_WAITING_LINES_MAX = 1000
_FLUSH_SECONDS = 1.0


class Failure(Exception):
    """The command could not do its work. The message says why, and what to do."""


class UsageError(Exception):
    """The command line is wrong in a way that argparse cannot see."""


class _Writer:
    """Writes from a thread of its own. While too many lines wait, it counts and drops more."""

    def __init__(self, stream: TextIO) -> None:
        self._descriptor, self._encoding = stream.fileno(), stream.encoding
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._dropped = 0
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def put(self, line: str) -> None:
        if self._lines.qsize() >= _WAITING_LINES_MAX:
            self._dropped += 1
            return
        self._lines.put(line)
        if dropped := self._dropped:
            self._dropped = 0
            warn(f"{dropped} messages were dropped while nothing read them")

    def _run(self) -> None:
        # Past the stream's buffer, whose lock Python waits for when it exits.
        for line in iter(self._lines.get, None):
            data = f"{line}\n".encode(self._encoding, "backslashreplace")
            with suppress(OSError):
                while data:
                    data = data[os.write(self._descriptor, data) :]

    def close(self) -> None:
        self._lines.put(None)
        self._thread.join(_FLUSH_SECONDS)


_writers: dict[TextIO, _Writer] = {}


@contextmanager
def without_waiting() -> Iterator[None]:
    """For a service, whose work must go on though the reader of its messages stalls or goes."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):  # It has no descriptor.
            if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
                _writers[stream] = _Writer(stream)
    try:
        yield
    finally:
        while _writers:
            _writers.popitem()[1].close()


def _print(line: str, stream: TextIO) -> None:
    if (writer := _writers.get(stream)) is not None:
        writer.put(line)
    else:
        stream.write(f"{line}\n")  # print() writes twice, and another thread can come between.
        stream.flush()


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def result(data: object, text: str) -> None:
    """Print the command's result: `data` with `--json`, and otherwise `text`."""
    line = json.dumps(data) if as_json else printable(text)
    encoding = sys.stdout.encoding or "utf-8"  # A name that it lacks must not fail finished work.
    _print(line.encode(encoding, "backslashreplace").decode(encoding), sys.stdout)


def _say(kind: str, prefix: str, text: str) -> None:
    line = json.dumps({kind: text}) if as_json else prefix + printable(text)
    _print(line, sys.stderr)


def note(text: str) -> None:
    _say("note", "", text)


def warn(text: str) -> None:
    _say("warning", "warning: ", text)


def error(text: str) -> None:
    _say("error", "error: ", text)


@contextmanager
def progress(what: str, total: int | None, unit: str) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each amount done. Quick work leaves no trace."""
    if sys.stderr.isatty() and not as_json:
        with _bar(what, total, unit) as advance:
            yield advance
        return
    done, due = 0, time.monotonic() + PROGRESS_INTERVAL

    def log(amount: int) -> None:
        nonlocal done, due
        done += amount
        if time.monotonic() < due:
            return
        due = time.monotonic() + PROGRESS_INTERVAL
        if as_json:
            line = json.dumps({"progress": what, "done": done, "total": total, "unit": unit})
        else:
            line = f"{what}: {done:,}{'' if total is None else f' of {total:,}'} {unit}"
        _print(line, sys.stderr)

    yield log


@contextmanager
def _bar(what: str, total: int | None, unit: str) -> Iterator[Callable[[int], None]]:
    from rich import progress as bars  # Slow to import, and only a terminal needs it.
    from rich.console import Console

    count = bars.DownloadColumn() if unit == "bytes" else bars.MofNCompleteColumn()
    title = bars.TextColumn("{task.description}", markup=False)
    columns = (title, bars.BarColumn(), count, bars.TimeRemainingColumn())
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(what, total=total)
        yield lambda amount: bar.advance(task, amount)
