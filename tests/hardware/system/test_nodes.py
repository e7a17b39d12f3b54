# SPDX-License-Identifier: Apache-2.0
"""The samples on the simulated system, against `ntru gateway`, by the commands of the manual."""

import time
from contextlib import contextmanager

import pytest

from ntru import cli
from ntru.gateway.folder import STORE
from ntru.gateway.reader import Reader
from scripts.emulators.processes import ntru, wait_for
from scripts.env import ROOT
from scripts.fpga import board, layout

pytestmark = [pytest.mark.full, pytest.mark.zephyr, pytest.mark.timeout(3600)]


def make_node(sample, folder):
    build, fleet = board.build(sample), folder / "fleet"
    programmer = [ROOT / "run", "fpga", "flash", "--file", folder / "flash", build, "{}"]
    for words in (
        ["provision", fleet, "--node", 1, "--build", build],
        ["flash", fleet, "--node", 1, "--", *programmer],
    ):
        assert cli.main(list(map(str, words))) == 0


@contextmanager
def node(folder):
    with board.powered(folder / "flash", folder / "link") as running:
        yield running


def serve(folder, count):
    fleet = folder / "fleet"
    deadline = time.monotonic() + board.PATIENCE
    with ntru("gateway", fleet, "--serial", folder / "link") as gateway:
        wait_for("the store", (fleet / STORE).exists)
        with Reader(fleet / STORE) as store:
            while len(readings := store.history(1)) < count:
                assert time.monotonic() < deadline, gateway.log
                time.sleep(0.5)
    return readings


def test_the_minimal_node_keeps_a_reading_through_a_loss_of_power(tmp_path):
    make_node("minimal_node", tmp_path)
    before = (tmp_path / "flash").read_bytes()
    with node(tmp_path) as running:  # There is no gateway.
        running.expect("a reading is on its way")
    with node(tmp_path):
        readings = serve(tmp_path, 2)

    assert [(each.boot, each.seq) for each in readings] == [(1, 0), (2, 0)]
    assert [each.values for each in readings] == 2 * [{"moisture": 0.4, "state": "wet"}]
    after = (tmp_path / "flash").read_bytes()
    start, end = layout.PARTITION_OFFSET, layout.PARTITION_OFFSET + layout.PARTITION_SIZE
    assert (after[:start], after[end:]) == (before[:start], before[end:])


def test_the_sensor_node_sends_what_its_sensor_says(tmp_path):
    make_node("sensor_node", tmp_path)
    with node(tmp_path):
        (reading,) = serve(tmp_path, 1)
    assert (reading.values["temperature"], reading.values["humidity"]) == (25, 44)
