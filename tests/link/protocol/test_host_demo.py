# SPDX-License-Identifier: Apache-2.0
"""./run demo --host, and ./run bench --session, which runs the same node."""

import json
from decimal import Decimal

import pytest

from bench import __main__ as bench
from bench import session as model
from scripts.demo import on_host
from scripts.demo.readings_file import Reading
from scripts.emulators import power_model
from scripts.emulators.host import link

READINGS = [Reading(Decimal("-3.20"), Decimal("81.10")), Reading(Decimal(125), Decimal(0))]


def rows_of(output):
    rows = [line.replace(",", "").split() for line in output.splitlines() if " Cel " in line]
    assert [Reading(Decimal(row[1]), Decimal(row[3])) for row in rows] == READINGS
    return rows


def test_the_demo_prints_what_the_gateway_decrypted(capsys):
    assert on_host.main(READINGS) == 0
    output = capsys.readouterr().out
    first = rows_of(output)[0]
    cycles, microjoules = int(first[5]), int(first[7])
    power = power_model.load(on_host.BOARD)
    assert microjoules == pytest.approx(1e6 * power.run_joules(cycles), abs=1)
    pack = json.loads(next(line for line in output.splitlines() if '"bn"' in line))
    assert {"n": "cycles", "v": cycles} in pack


def test_the_demo_fails_if_a_message_is_dropped(monkeypatch, capsys):
    frame = link.frame
    monkeypatch.setattr(link, "frame", lambda message: frame(message[:-1]))
    assert on_host.main(READINGS) == 1
    output = capsys.readouterr()
    assert "altered" in output.err
    assert " Cel " not in output.out


def test_the_benchmark_fails_just_past_each_target(monkeypatch, capsys):
    row = model.measure(model.TARGET_SET, "fast", model.READING_SIZE)
    monkeypatch.setattr(model, "run", lambda: [row])
    monkeypatch.setattr(model, "sealed_cycles", lambda *_: 5)
    reached = {
        "a handshake": row.hello.cycles + row.welcome.cycles,
        "a record": row.record.cycles,
        "an acknowledgement": row.ack.cycles,
        "a sealed send": 5,
    }
    monkeypatch.setattr(model, "TARGETS", reached)
    assert bench.main(["--session"]) == 0
    assert "FAILED" not in capsys.readouterr().out
    for what, cycles in reached.items():
        monkeypatch.setattr(model, "TARGETS", reached | {what: cycles - 1})
        assert bench.main(["--session"]) == 1
        assert f"FAILED: ees743ep1 fast: {what} takes" in capsys.readouterr().out
