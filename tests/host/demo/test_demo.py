# SPDX-License-Identifier: Apache-2.0
"""./run demo as a user calls it."""

import os
import re
from decimal import Decimal

import psutil
import pytest

from scripts import process
from scripts.demo import command as demo
from scripts.demo import in_renode
from scripts.demo.readings_file import Reading
from scripts.demo.renode_log import Failed, read_outcome
from scripts.env import ROOT, Unavailable

ROW = re.compile(r"^ +\d+ +(\S+) Cel +(\S+) %RH +(.*)", re.MULTILINE)
SAVED = "\ufeffHumidity (%);Temperature (°C)\r\n0;-40\r\n100;125\r\n5,01;-0,01\r\n"
FED = [("-40.00", "0.00"), ("125.00", "100.00"), ("-0.01", "5.01")]


@pytest.fixture
def readings(tmp_path):
    (path := tmp_path / "my readings.csv").write_text(SAVED, encoding="utf-8", newline="")
    return str(path)


@pytest.mark.zephyr
@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("options", "mode"),
    [
        (("--recorded",), "in a session"),
        pytest.param((), "in a session", marks=pytest.mark.full),
        pytest.param(("--sealed",), "sealed mode", marks=pytest.mark.full),
    ],
)
def test_in_renode(readings, tmp_path, options, mode):
    command = [ROOT / "run", "demo", "--readings", readings, *options]
    result = process.run(command, 880, cwd=tmp_path, capture=True)
    assert result.ok, result.output
    rows = ROW.findall(result.output)
    assert [row[:2] for row in rows] == FED
    assert f"(EES743EP1, {mode})" in result.output
    assert "in Renode counts instructions" in result.output
    assert ("in Renode just now" in result.output) == (not options)
    for row in rows:
        counted, cycles, sealing, sent, sending = map(int, row[2].replace(",", "").split())
        # No instruction takes less than a cycle, and most take one or two.
        assert counted < cycles < 2 * counted
        assert sealing == pytest.approx(cycles / 48e6 * 39_000, abs=1)
        assert sending == pytest.approx(sent / 11520 * 39_000, abs=1)


@pytest.mark.zephyr
@pytest.mark.full
@pytest.mark.timeout(1800)
def test_bluetooth_nodes_beside_the_wired_one(readings, tmp_path):
    command = [ROOT / "run", "demo", "--readings", readings, "--ble"]
    result = process.run(command, 1780, cwd=tmp_path, capture=True)
    assert result.ok, result.output
    rows = re.findall(r"^ +(\d) +(\w.*?) +(\S+) Cel +(\S+) %RH +(.*)", result.output, re.MULTILINE)
    assert [row[1] for row in rows] == ["UART"] + 3 * ["Bluetooth, ATT MTU 247"]
    assert [row[2:4] for row in rows] == [*FED, FED[0]]
    for row in rows[1:]:
        _, sending, radio = map(int, row[4].replace(",", "").split())
        # The handshake alone is 4 KB on the air: 33 ms at over 6 mA and 3 V.
        assert 0 < sending < 50 and radio > 600


def test_bluetooth_without_zephyr_says_so(monkeypatch, capsys):
    def absent():
        raise Unavailable("no Zephyr")

    monkeypatch.setattr(demo.zephyr, "require", absent)
    assert demo.main(["--ble"]) == 1
    assert "--ble needs Zephyr" in capsys.readouterr().err


def test_without_zephyr_one_line_says_so_and_the_host_runs(readings, monkeypatch, capsys):
    def unavailable():
        raise Unavailable("cannot download Zephyr")

    monkeypatch.setattr(demo.zephyr, "require", unavailable)
    assert demo.main(["--readings", readings]) == 0
    printed = capsys.readouterr()
    assert printed.err.count("cannot download Zephyr") == 1
    assert [row[:2] for row in ROW.findall(printed.out)] == FED
    assert "Nothing ran now: times are from the record" in printed.out

    # The rows of a minute add up to the life that it tells, at 225 mAh and 3 V.
    each_time, minute = printed.out.replace(",", "").split("each minute")
    operations = re.findall(r"^    ([a-z ]+?) +(\d+) +\S+ +(\d+)$", each_time, re.MULTILINE)
    assert [it[0] for it in operations] == [
        "key generation",
        "encryption",
        "decryption",
        "a record",
    ]
    for _, cycles, microjoules in operations:
        assert int(microjoules) == pytest.approx(int(cycles) / 16e6 * 10_200, abs=1)
    spent = dict(re.findall(r"^    ([a-z ]+?) +[\d. ]+ (\d+)$", minute, re.MULTILINE))
    assert {"the line", "flash", "sleep"} < spent.keys()
    days = 0.225 * 3600 * 3 / (1440e-6 * sum(map(int, spent.values())))
    assert float(re.search(r"estimated (\S+) days", minute)[1]) == pytest.approx(days, rel=0.01)


def test_host_does_not_look_for_zephyr(monkeypatch, capsys):
    monkeypatch.setattr(demo.zephyr, "require", lambda: pytest.fail("looked for Zephyr"))
    assert demo.main(["--host"]) == 0
    assert len(ROW.findall(capsys.readouterr().out)) == 5


def test_bad_readings_stop_it_before_any_build(tmp_path, capsys):
    (path := tmp_path / "bad.csv").write_text("temperature,humidity\nwarm,40\n")
    assert demo.main(["--readings", str(path)]) == 2
    assert re.fullmatch(r"\./run demo: .*bad\.csv: line 2: .*\n", capsys.readouterr().err)


NODE_LOG = (
    "I: node 1, boot 1, ees743ep1\r\nI: the board's counter counts instructions\r\n"
    "reading 0: seal took 9 instructions, an estimated 1 uJ\r\n"
    "reading 0: transmit took 8 bytes, an estimated 2 uJ\r\n"
)
LINE = '[{"n":"seq","v":0},{"n":"temperature","v":1.50},{"n":"humidity","v":2}]\n'


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("", "0 of 1 readings"),
        (LINE * 2, "2 of 1 readings"),
        (LINE.replace("1.50", "1.51"), "but the gateway printed"),
        (LINE[:20], "something unexpected"),
    ],
)
def test_the_demo_fails_unless_the_gateway_printed_what_was_fed(lines, cause):
    fed = [Reading(Decimal("1.5"), Decimal(2))]
    assert read_outcome(fed, NODE_LOG, "", LINE).rows[0].seal.count == 9
    with pytest.raises(Failed, match=cause):
        read_outcome(fed, NODE_LOG, "", lines)


def still_in(folder):
    found = psutil.process_iter(["cwd", "status"])
    return [p for p in found if p.info["cwd"] == str(folder) and p.info["status"] != "zombie"]


@pytest.mark.zephyr
@pytest.mark.parametrize(
    ("script", "limit", "cause"),
    [
        ('python "import time; time.sleep(3600)"', 3, "did not finish in 3 s"),
        pytest.param("nonsense", 120, "nonsense", marks=pytest.mark.full),
    ],
)
def test_a_renode_that_hangs_or_fails_is_ended(tmp_path, monkeypatch, script, limit, cause):
    monkeypatch.setattr(in_renode, "START_TIMEOUT", limit)
    (tmp_path / "demo.resc").write_text(f"{script}\n")
    with pytest.raises(Failed, match=cause):
        in_renode.emulate(tmp_path, dict(os.environ), 0)
    assert not psutil.wait_procs(still_in(tmp_path), timeout=10)[1]
