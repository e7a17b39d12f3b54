# SPDX-License-Identifier: Apache-2.0
"""`ntru bridge`, on what a Zephyr gateway's console really holds."""

import json
import os
import random
import select
import socket
import sqlite3
import subprocess
import time
import tty
import zlib
from contextlib import closing

import pytest

from ntru import cli
from scripts.emulators.host import senml
from scripts.emulators.processes import ENV, NTRU, PATIENCE, ntru, wait_for
from tests.host.gateway.support import bridge, line, payload, query

CONSOLE = "".join(
    each + "\n"
    for each in [
        "*** Booting Zephyr OS ***",
        "gateway ready: keys=1 nodes=2 damaged=0",
        "\x1b[1;32muart:~$ \x1b[m\x1b[8D\x1b[J" + senml.to_json(1, payload(0)) + "\x1b[m",
        "totals: accepted=1 noise=2",
        "[12:00:01.250] " + line(1),
        line(1),
        line(2)[:40] + line(3),
        line(4) + line(5),
        "totals: accepted=6 noise=3 altered=1",
        "gateway ready: keys=1 nodes=2 damaged=0",
        "totals: accepted=9 noise=4 altered=1",
    ]
)


def sequence(folder):
    return [seq for (seq,) in query(folder / "bridge.db", "SELECT seq FROM readings ORDER BY id")]


@pytest.mark.parametrize(
    ("encoding", "end"),
    [("ascii", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("ascii", "\r")],
)
def test_a_console_log_as_people_save_it(tmp_path, encoding, end):
    (tmp_path / "console.log").write_bytes((CONSOLE + line(6)).replace("\n", end).encode(encoding))
    for _ in range(2):
        assert bridge(tmp_path, []) == 0
        assert sequence(tmp_path) == [0, 1, 3, 4, 5, 6]
        assert query(tmp_path / "bridge.db", "SELECT lost, duplicates FROM nodes") == [(1, 1)]
        rejects = dict(query(tmp_path / "bridge.db", "SELECT * FROM rejects"))
        assert rejects == {"noise": 7, "altered": 2, "damaged_line": 1}


def test_a_retry_is_a_duplicate_but_a_node_provisioned_anew_is_not(tmp_path):
    def reading(value, cycles):
        return line(0, {"n": "t", "v": value}, {"n": "cycles", "v": cycles})

    assert bridge(tmp_path, [reading(1, 100), reading(1, 200), reading(2, 100)]) == 0
    assert query(tmp_path / "bridge.db", "SELECT readings, duplicates FROM nodes") == [(2, 1)]


def test_a_line_that_is_cut_short_waits_for_its_end(tmp_path, capsys):
    log = tmp_path / "console.log"
    log.write_text(line(0) + "\n" + line(1)[:50])
    assert bridge(tmp_path, []) == 0 and "cut short" in capsys.readouterr().err
    assert bridge(tmp_path, [line(1)[50:]]) == 0
    log.write_text("".join(line(seq) + "\n" for seq in (7, 8, 9)))  # another log, and longer
    assert bridge(tmp_path, []) == 0
    assert sequence(tmp_path) == [0, 1, 7, 8, 9]


def test_input_without_readings_is_an_error(tmp_path, capsys):
    (tmp_path / "console.log").write_bytes(b'[{"' * 200_000 + random.Random(1).randbytes(100_000))
    assert bridge(tmp_path, []) == 1 and "holds no reading" in capsys.readouterr().err
    assert cli.main(["bridge", str(tmp_path / "typo"), "--db", str(tmp_path / "new.db")]) == 1
    assert "typo: No such file" in capsys.readouterr().err and not (tmp_path / "new.db").exists()


def test_standard_input_to_standard_output(tmp_path):
    command = [*NTRU, "bridge", "-", "--jsonl", "-", "--json"]
    done = subprocess.run(
        command,
        input=CONSOLE.encode(),
        capture_output=True,
        cwd=tmp_path,
        env=ENV,
        timeout=PATIENCE,
    )
    assert done.returncode == 0
    assert [json.loads(each)["seq"] for each in done.stdout.splitlines()] == [0, 1, 3, 4, 5]


def test_a_serial_port_is_not_written_unasked(tmp_path):
    master, slave = os.openpty()
    tty.setraw(slave)
    with ntru("bridge", os.ttyname(slave), "--db", tmp_path / "bridge.db") as running:
        os.write(master, CONSOLE.encode())
        wait_for("the readings", lambda: len(sequence(tmp_path)) == 5)
        assert running.stop() == 0
    assert not select.select([master], [], [], 0)[0]
    os.close(master)
    os.close(slave)


def test_a_reading_is_confirmed_only_once_it_is_stored_intact(tmp_path):
    master, slave = os.openpty()
    tty.setraw(slave)

    def announce(sent, arriving=None):
        """Returns the answer that the gateway waits for."""
        crc = f"0x{zlib.crc32(sent.encode()):08x}"
        os.write(master, f"confirm {crc}\r\n{arriving or sent}\r\n".encode())
        return f"stored {crc}\r".encode()

    def answer(timeout=PATIENCE):
        return select.select([master], [], [], timeout)[0] and os.read(master, 100)

    store = tmp_path / "bridge.db"
    with ntru("bridge", os.ttyname(slave), "--db", store), closing(sqlite3.connect(store)) as other:
        other.execute("BEGIN IMMEDIATE")
        awaited = announce(line(0))
        assert not answer(0.5)
        other.rollback()
        assert (answer(), sequence(tmp_path)) == (awaited, [0])

        announce(line(1), line(1).replace("21.5", "29.5"))
        assert announce(line(0)) == answer()
        assert announce(line(1)) == answer()
    assert query(store, "SELECT senml FROM readings") == [(line(0),), (line(1),)]
    assert query(store, "SELECT * FROM rejects") == [("damaged_line", 1)]
    os.close(master)
    os.close(slave)


def test_a_serial_server_that_hangs_up_is_called_again(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        source = f"socket://127.0.0.1:{server.getsockname()[1]}"
        with ntru("bridge", source, "--db", tmp_path / "bridge.db") as running:
            server.accept()[0].close()
            with server.accept()[0] as second:
                running.wait_for_line("is back")
                second.sendall(f"{line(0)}\n".encode())
                assert wait_for("the reading", lambda: sequence(tmp_path)) == [0]


def test_kill_9_while_following_a_log_loses_none_and_duplicates_none(tmp_path):
    log, out, chance = tmp_path / "console.log", tmp_path / "out", random.Random(9)
    arguments = ("bridge", log, "--follow", "--db", tmp_path / "bridge.db", "--jsonl", out)
    # With no boot and seq, only the bridge's place in the file keeps these from coming twice.
    lines = [f'[{{"bn":"node-1:","n":"count","v":{count}}}]\n' for count in range(12_001)]
    for start in range(0, 12_000, 4000):
        with log.open("a") as file:
            file.writelines(lines[start : start + 4000])
        with ntru(*arguments):
            time.sleep(chance.uniform(0, 0.15))
    with ntru(*arguments) as running:
        log.rename(tmp_path / "console.log.1")
        log.write_text(lines[-1])
        wait_for("the output", lambda: out.read_bytes().count(b"\n") >= len(lines))
        assert running.stop() == 0
    counts = [json.loads(each)["values"]["count"] for each in out.read_text().splitlines()]
    assert counts == list(range(len(lines)))


def test_old_readings_are_deleted_once_they_are_output(tmp_path):
    log, out = tmp_path / "console.log", tmp_path / "out"
    log.write_text("".join(line(seq) + "\n" for seq in range(600)))
    arguments = ("--follow", "--db", tmp_path / "bridge.db", "--jsonl", out, "--keep", 0)
    with ntru("bridge", log, *arguments):
        wait_for("the deletion", lambda: sequence(tmp_path) == [599])
    assert len(out.read_text().splitlines()) == 600
