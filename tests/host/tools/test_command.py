# SPDX-License-Identifier: Apache-2.0
"""What holds for every subcommand, and the ways to start one."""

import json
import os
import pty
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from ntru import cli, console
from scripts.env import ROOT

NTRU = [sys.executable, "-m", "ntru"]
ENV = {**os.environ, "PYTHONPATH": str(ROOT / "tools")}


def commands_in(text):
    found = re.findall(r"(?m)(?:^ *|\| )ntru ([a-z].*?)(?: +#.*| [|&>].*| &)?$", text)
    return [shlex.split(line) for line in found if "--help" not in line]


@pytest.mark.parametrize("name", cli.names())
def test_help_has_json_and_an_example_that_parses(ntru, name):
    ran = ntru(name, "--help")
    assert ran.code == 0
    text = ran.out.decode()
    assert "--json" in text
    assert name in ntru("--help").out.decode()
    examples = commands_in(text.partition("\nexample:")[2].partition("\n\n")[0])
    assert name in [words[0] for words in examples]
    for words in examples:
        cli.parser("ntru", words[:1]).parse_args(words)


def test_the_manuals_commands_parse():
    text = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    blocks = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", text))
    examples = commands_in(blocks.replace("\\\n", "").replace("./run ntru", "ntru"))
    assert examples
    for words in examples:
        cli.parser("ntru", words[:1]).parse_args(words)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "nothing",
        "keygen",
        "keygen k --set rsa",
        "simulate f --set rsa",
        "provision f --node 1 --set rsa",
        "provision f --node 1 --encoding cp1251",
        "provision f --node 1 --timeout nan",
    ],
)
def test_a_wrong_command_line_is_2(ntru, line):
    words = line.split()
    ran = ntru(*words)
    assert (ran.code, ran.out) == (2, b"")
    assert "usage:" in ran.err
    ran = ntru(*words, "--json")
    assert ran.code == 2
    assert json.loads(ran.err)["error"]


def test_a_failure_is_1_and_names_the_file(ntru):
    assert ntru("inspect", "gone") == (1, b"", "error: gone: No such file or directory\n")
    ran = ntru("--json", "inspect", "gone")
    assert json.loads(ran.err) == {"error": "gone: No such file or directory"}


def test_a_name_cannot_drive_the_terminal(ntru):
    assert ntru("inspect", "\x1b[2J").err.startswith("error: \\x1b[2J: ")


def test_a_name_that_the_terminal_lacks_is_no_failure(tmp_path):
    command = [*NTRU, "provision", tmp_path, "--node", "1", "--name", "Küche"]
    done = subprocess.run(command, env=ENV | {"PYTHONIOENCODING": "ascii"}, capture_output=True)
    assert done.returncode == 0 and rb"K\xfcche" in done.stdout


def test_long_work_shows_progress(ntru, monkeypatch):
    ntru("keygen", "key")
    Path("data").write_bytes(bytes(600_000))
    assert ntru("encrypt", "-k", "key", "data", "-o", "quick").err == ""
    monkeypatch.setattr(console, "PROGRESS_INTERVAL", 0)
    assert "600,000 of 600,000 bytes" in ntru("encrypt", "-k", "key", "data").err
    lines = ntru("encrypt", "-k", "key", "data", "--force", "--json").err.splitlines()
    done = [json.loads(line)["done"] for line in lines]
    assert done == sorted(set(done)) and len(done) > 2 and done[-1] == 600_000


def test_a_terminal_gets_a_bar_and_no_binary(ntru):
    ntru("keygen", "key")
    Path("data").write_bytes(bytes(3000))
    ours, theirs = pty.openpty()
    command, env = [*NTRU, "encrypt", "-k", "key", "data"], ENV | {"TERM": "xterm"}
    assert subprocess.run(command, env=env, stderr=theirs, timeout=120).returncode == 0
    assert subprocess.run([*command, "-o", "-"], env=env, stdout=theirs).returncode == 2
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while piece := terminal.read(4096):
            shown += piece
    assert b"3.0/3.0 kB" in shown and b"NTRS" not in shown


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_file(ntru, number):
    ntru("keygen", "key")
    with subprocess.Popen(
        [*NTRU, "encrypt", "-k", "key", "-", "-o", "out"],
        env=ENV,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        child.stdin.write(bytes(1 << 20))  # More than a pipe holds, so it is at work.
        time.sleep(0.1)
        assert len(os.listdir()) == 2
        child.send_signal(number)
        assert (child.wait(120), b"Traceback" in child.stderr.read()) == (128 + number, False)
    assert os.listdir() == ["key"]


def test_what_a_killed_run_had_staged_goes_with_the_next(ntru):
    command = [*NTRU, "encrypt", "-k", "key", "-", "-o", "out"]
    ntru("keygen", "key")
    with subprocess.Popen(command, env=ENV, stdin=subprocess.PIPE) as child:
        child.stdin.write(bytes(1 << 20))
        (staging,) = set(os.listdir()) - {"key"}
        assert ntru("keygen", "second").code == 0 and os.listdir(staging)
        child.kill()
    assert not any(os.path.getsize(f"{staging}/{name}") for name in os.listdir(staging))
    assert ntru("keygen", "third").code == 0
    assert sorted(os.listdir()) == ["key", "second", "third"]


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*NTRU, "sets"], env=ENV, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_run_has_the_verb(tmp_path):
    done = subprocess.run([ROOT / "run", "ntru", "keygen", "key"], cwd=tmp_path, timeout=280)
    assert done.returncode == 0 and (tmp_path / "key").exists()


def test_west_has_the_command(tmp_path):
    """In a workspace that imports this repository's west.yml, as a user's does."""
    (tmp_path / ".west").mkdir()
    (tmp_path / ".west/config").write_text("[manifest]\npath = zephyr-ntru\n")
    manifest = (ROOT / "west.yml").read_text().partition("  remotes:")[0]
    (module := tmp_path / "zephyr-ntru").mkdir()
    (module / "west.yml").write_text(manifest)
    (module / "tools").mkdir()
    for name in ("west-commands.yml", "west_ntru.py"):
        (module / "tools" / name).write_bytes((ROOT / "tools" / name).read_bytes())
    (module / "tools/ntru").symlink_to(ROOT / "tools/ntru")
    env = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "ZEPHYR_BASE")}

    def west(*words):
        command = [sys.executable, "-m", "west", "ntru", *words]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    made = west("keygen", "my key", "--set", "ees443ep1", "--json")
    assert json.loads(made.stdout)["set"] == "ees443ep1", made.stderr
    assert west("keygen", "my key").returncode == 1
    assert "usage: west ntru keygen" in west("keygen", "--help").stdout
    assert "provision" in west("--help").stdout
