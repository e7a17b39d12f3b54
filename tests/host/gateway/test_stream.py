# SPDX-License-Identifier: Apache-2.0
"""Readings on standard output, into consumers that leave or stall."""

import json
import os
import signal
import subprocess
from contextlib import contextmanager

import pytest

from scripts.emulators.processes import ENV, NTRU, PATIENCE, wait_for
from tests.host.gateway.support import line, query


def log(folder, numbers):
    with open(folder / "log", "a") as file:
        file.writelines(line(seq) + "\n" for seq in numbers)


@contextmanager
def piped(folder, *options, stderr=subprocess.PIPE):
    command = [*NTRU, "bridge", folder / "log", "--db", folder / "db", "--jsonl", "-", *options]
    with subprocess.Popen(command, env=ENV, stdout=subprocess.PIPE, stderr=stderr) as child:
        try:
            yield child
        finally:
            child.kill()


def whole_run(folder):
    with piped(folder) as child:
        lines = child.communicate(timeout=PATIENCE)[0].splitlines()
        assert child.returncode == 0
    return [json.loads(each)["seq"] for each in lines]


@pytest.mark.parametrize(
    ("count", "wanted"), [(20, 5), pytest.param(3000, 2000, marks=pytest.mark.full)]
)
def test_what_a_consumer_left_unread_comes_again(tmp_path, count, wanted):
    log(tmp_path, range(count))
    with piped(tmp_path) as child:
        for _ in range(wanted):
            child.stdout.readline()
        child.stdout.close()
        assert child.wait(PATIENCE) == 1
        assert b"standard output: its consumer has gone" in child.stderr.read()
    again = whole_run(tmp_path)
    assert wanted - 1800 < again[0] <= wanted and again == list(range(again[0], count))
    assert whole_run(tmp_path) == []


@pytest.mark.full
def test_a_stalled_reader_of_both_streams_stops_neither_storing_nor_sigterm(tmp_path):
    def stored(count):
        return query(tmp_path / "db", "SELECT count(*) FROM readings") == [(count,)]

    log(tmp_path, range(1000))
    with piped(tmp_path, "--follow", stderr=subprocess.STDOUT) as child:
        child.stdout.peek()
        wait_for("the first readings", lambda: stored(1000))
        # Fill the pipe's last bytes, so that even a short message has to wait.
        with open(f"/proc/{child.pid}/fd/1", "wb", buffering=0) as pipe:
            os.set_blocking(pipe.fileno(), False)
            while pipe.write(b"\n"):
                pass
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(11)  # The totals are due after 10 s.
        log(tmp_path, range(1000, 1100))
        wait_for("the later readings", lambda: stored(1100))
        child.send_signal(signal.SIGTERM)
        assert child.wait(PATIENCE) == 0
    assert whole_run(tmp_path) == list(range(1100))
