# SPDX-License-Identifier: Apache-2.0
"""samples/battery_node under the meter. Each run fails unless every reading reaches the gateway."""

import os

import pytest

from scripts.battery import metering, runs
from scripts.battery.lifetime import YEAR, Node
from scripts.emulators import power_model
from scripts.emulators.sample_build import Failed, build

pytestmark = [pytest.mark.zephyr, pytest.mark.full, pytest.mark.timeout(1800)]

L0, NRF = runs.BOARDS["nucleo_l073rz"], runs.BOARDS["nrf52840dk"]
PER_DAY = 1440


def years(board, run):
    return Node(power_model.load(board.chip), run.habits).days(PER_DAY) / YEAR


def metered(board, *options, measure=metering.staying_on):
    return metering.run(board, dict(os.environ), measure, [f"-DCONFIG_{each}" for each in options])


@pytest.mark.parametrize("board", [L0, NRF], ids=lambda board: board.name)
def test_three_years_with_nothing_left_on(board):
    run = metered(board)
    assert run.left_on() == []
    assert years(board, run) >= 3
    assert run.habits.reading.sent <= 40 + 11  # A frame adds 11 bytes.
    # If this fails, `./run battery --board NAME --record`, and correct docs/reference/energy.md.
    assert years(board, run) == pytest.approx(years(board, runs.recorded(board)), rel=0.1)


def test_the_meter_finds_a_receiver_that_is_left_on_and_a_thread_that_rests():
    """Beside a link on a UART, this chip's console goes on listening. The link does not."""
    run = metered(NRF, "NTRU_NODE_UART=y", "NTRU_NODE_THREAD=y", "NTRU_NODE_COSTS=y")
    assert run.habits.between.cycles < 300_000  # One turn of the thread takes over 3,000.
    assert run.left_on() == ["console receiver", "the core's clock"]
    assert 0 < run.on_for_reading["link receiver"] < 0.2
    assert years(NRF, run) < 0.1
    # The node's own report knows that it does not sleep.
    assert 0.225 * 3 / run.reported / 24 / YEAR == pytest.approx(years(NRF, run), rel=0.05)


def test_a_bluetooth_node_lasts_a_year_without_its_gateway():
    run = metered(NRF, measure=metering.calling_in_vain)
    print(Node(power_model.load(NRF.chip), run.habits).verdict(PER_DAY))
    assert run.on_between["radio sender"] > 0
    assert years(NRF, run) >= 1


def test_a_node_that_switches_off_resumes_and_its_flash_lasts_ten_years():
    run = metered(L0, measure=metering.switching_off)
    reading, boots = run.habits.reading, 10 * YEAR * PER_DAY
    assert reading.sent < 200  # A handshake has 2,000 bytes.
    # The used ticket's page is erased, which had 48 bytes. The rest goes to the log's 36 KB.
    assert reading.erased - reading.written == 128 - 48
    assert boots * (reading.written - 48) / (36 * 1024) < 10_000
    assert years(L0, run) == pytest.approx(years(L0, runs.recorded(L0, True)), rel=0.1)


def test_a_node_that_would_wear_out_does_not_build():
    with pytest.raises(Failed, match="To last ten years with a boot every 10 s"):
        build("battery_node", L0.target, dict(os.environ), ["-DCONFIG_NTRU_NODE_OFF_SECONDS=10"])
