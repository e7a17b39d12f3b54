# SPDX-License-Identifier: Apache-2.0
"""A child ends on time, and takes all that it started with it."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from scripts import process
from scripts.env import ROOT

#: Shell commands that start a process that would stay, and write its id to the file $0.
STAYS = 'sh -c \'echo $$ >"$0"; trap "" TERM HUP INT; exec sleep 100\' "$0"'
WAIT = 'while [ ! -s "$0" ]; do sleep 0.01; done'
WAYS = {
    "in the background": f"{STAYS} &",
    "in a group of its own": f"set -m; {STAYS} &",
}


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def has_ended(pid_file):
    try:
        return psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_status_and_output():
    result = process.run(["sh", "-c", "echo out; echo err >&2; exit 3"], 60, capture=True)
    assert (result.status, result.ok, result.output) == (3, False, "out\nerr\n")


def test_a_timeout_keeps_the_output_and_ends_even_other_sessions(tmp_path):
    script = f"echo so far; setsid {STAYS} & wait"
    result = process.run(["sh", "-c", script, tmp_path / "pid"], 1, capture=True)
    assert (result.status, result.ok, result.output) == (None, False, "so far\n")
    assert soon(lambda: has_ended(tmp_path / "pid"))


@pytest.mark.parametrize("way", WAYS)
def test_nothing_outlives_the_child(way, tmp_path):
    assert process.run(["bash", "-c", f"{WAYS[way]} {WAIT}", tmp_path / "pid"], 60).ok
    assert soon(lambda: has_ended(tmp_path / "pid"))


def test_other_children_are_left_alone():
    with process.started(["sleep", "100"]) as other:
        assert process.run(["true"], 60).ok
        assert other.poll() is None


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_to_the_parent_ends_the_child(number, tmp_path):
    pid = tmp_path / "pid"
    script = (
        "import signal, sys; from scripts import process;"
        # A run in the background, or under nohup, would inherit these as ignored.
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL);"
        "process.run(sys.argv[1:], 100)"
    )
    command = [sys.executable, "-c", script, "sh", "-c", STAYS, pid]
    with subprocess.Popen(command, cwd=ROOT) as parent:
        assert soon(lambda: pid.exists() and pid.read_text())
        parent.send_signal(number)
        assert parent.wait(60) != 0
    assert soon(lambda: has_ended(pid))


def test_a_signal_while_the_child_is_being_started_ends_it(tmp_path):
    script = """
import signal, subprocess, sys
from scripts import process

class Interrupted(subprocess.Popen):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        open(sys.argv[1], "w").write(str(self.pid))
        signal.raise_signal(signal.SIGTERM)

subprocess.Popen = Interrupted
process.run(["sleep", "100"], 100)
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "pid"], cwd=ROOT, timeout=60)
    assert done.returncode == 128 + signal.SIGTERM
    assert soon(lambda: has_ended(tmp_path / "pid"))
