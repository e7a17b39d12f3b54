# SPDX-License-Identifier: Apache-2.0
"""`ntru simulate`, and the verdicts of the benchmark that is built on it."""

import json
import signal
import socket
import threading

import pytest

from bench import gateway as bench
from bench.gateway import large, measure, release, report
from ntru import cli
from ntru.simulate import fleet, fleet_files
from tests.host.gateway import support


def simulate(folder, *arguments):
    return cli.main(["simulate", str(folder), *map(str, arguments)])


def test_a_second_run_is_a_reboot_of_the_same_fleet(tmp_path, capsys):
    folder = tmp_path / "fleet"
    assert simulate(folder, "--nodes", 3, "--sealed", 1, "--first-id", 7, "--create-only") == 0
    with support.gateway(folder) as running:
        for _ in range(2):
            options = ("--udp", running.udp, "--readings", 2, "--interval", 0.01, "--json")
            assert simulate(folder, *options) == 0
            totals = json.loads(capsys.readouterr().out.splitlines()[-1])
            assert (totals["acknowledged"], totals["sealed"], totals["waiting"]) == (4, 2, 0)
        assert running.stop() == 0
    assert support.query(folder, "SELECT id, boot, readings FROM nodes") == [
        (node, 2, 4) for node in (7, 8, 9)
    ]
    assert "replayed" not in dict(support.query(folder, "SELECT * FROM rejects"))


def test_a_steady_reading_is_at_most_40_bytes(tmp_path):
    folder, sizes, done = tmp_path / "fleet", [], threading.Event()
    assert simulate(folder, "--nodes", 1, "--create-only") == 0

    def relay(between, gateway):
        node = None
        while not done.is_set():
            try:
                packet, sender = between.recvfrom(65536)
            except TimeoutError:
                continue
            if sender != gateway:
                node = sender
                sizes.append(len(packet))
            between.sendto(packet, node if sender == gateway else gateway)

    with support.gateway(folder) as running, socket.socket(type=socket.SOCK_DGRAM) as between:
        between.bind(("127.0.0.1", 0))
        between.settimeout(0.1)
        gateway = ("127.0.0.1", int(str(running.udp).rpartition(":")[2]))
        (thread := threading.Thread(target=relay, args=(between, gateway))).start()
        try:
            address = "{}:{}".format(*between.getsockname())
            assert simulate(folder, "--udp", address, "--readings", 16, "--interval", 0.1) == 0
        finally:
            done.set()
            thread.join()
    print(sizes)
    # On a busy machine some readings share a record.
    assert 28 < min(sizes[-6:]) <= 40


def test_it_fails_if_no_gateway_answers(tmp_path, capsys):
    with socket.socket(type=socket.SOCK_DGRAM) as deaf:
        deaf.bind(("127.0.0.1", 0))
        options = ("--udp", deaf.getsockname()[1], "--readings", 1, "--patience", 0.1)
        assert simulate(tmp_path / "fleet", "--nodes", 1, *options) == 1
    assert "1 readings were not acknowledged" in capsys.readouterr().err


def test_it_fails_if_a_queue_overflowed(tmp_path, capsys, monkeypatch):
    folder, real = support.make(tmp_path), fleet.Fleet.run
    with support.gateway(folder) as running:

        def run(nodes, seconds):
            """The gateway is away until the node has taken all its readings."""
            away = nodes.counts()["measured"] < 40
            running.child.send_signal(signal.SIGSTOP if away else signal.SIGCONT)
            return real(nodes, seconds)

        monkeypatch.setattr(fleet.Fleet, "run", run)
        assert simulate(folder, "--udp", running.udp, "--readings", 40, "--interval", 0.001) == 1
    assert "8 readings were pushed out of full queues" in capsys.readouterr().err


def test_it_leaves_a_real_gateways_folder_alone(tmp_path, capsys):
    (tmp_path / "gateway.key").write_text("precious")
    assert simulate(tmp_path, "--create-only") == 1
    assert "is not empty" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["gateway.key"]


@pytest.mark.parametrize("name", [fleet_files.NODES, fleet_files.FLASH])
def test_a_damaged_fleet_is_named(tmp_path, capsys, name):
    folder = support.make(tmp_path)
    (folder / name).write_bytes((folder / name).read_bytes()[:-1])
    assert simulate(folder, "--udp", 0) == 1
    assert f"{name} is damaged" in capsys.readouterr().err


@pytest.mark.parametrize(
    "options", ["--nodes 0", "--nodes 20001", "--loss 10", "--loss nan", "--nodes 1 --sealed 2"]
)
def test_numbers_out_of_range_are_refused(tmp_path, options):
    assert simulate(tmp_path / "fleet", "--create-only", *options.split()) == 2
    assert not (tmp_path / "fleet").exists()


def test_the_benchmark_fails_each_target_and_rewrites_its_page(tmp_path):
    few, many = (measure.Load(nodes, 500, 400, 5000, 50, 199) for nodes in (1000, 10_000))
    flood, broker = measure.Flood(1, 10_000, 1, 1), measure.Broker(2, 9, 9, 1)
    enrolled, beside = (
        large.Large(100_000, 2.9, 2, 2.9, 2, 199, 0.9, 249, 1),
        release.Beside(9, 9, 1, 1),
    )
    good = report.Figures("ees743ep1", few, many, flood, broker, enrolled, beside)
    slow = measure.Load(10_000, 499, 501, 4999, 63, 200)
    bad = good._replace(
        many=slow,
        flood=flood._replace(nodes_heard=9999),
        broker=broker._replace(arrived=8),
        large=large.Large(100_000, 3, 2, 3, 2, 200, 1, 250, 1),
        beside=beside._replace(a_second=8),
    )
    assert {it.met for it in report.verdicts(good)} == {True}
    assert {it.met for it in report.verdicts(bad)} == {False}

    page = tmp_path / "gateway.md"
    page.write_text(bench.PAGE.read_text())
    bench.publish(page, report.markdown(bad))
    assert page.read_text().count("**no**") == len(report.verdicts(bad))
