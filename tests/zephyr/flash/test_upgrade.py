# SPDX-License-Identifier: Apache-2.0
"""A node in the field, with the firmware of the last release, takes this one through MCUboot."""

import os
import re

import pytest

from ntru.fleet.provision import provision
from scripts import process
from scripts.demo import signed_build
from scripts.env import ROOT, last_release
from tests.zephyr.flash import emulated

NODE = ("-DCONFIG_SAMPLE_BLE=n", "-DCONFIG_SENSOR_NODE_INTERVAL_MS=2000")
#: Builds are kept, since those of the release never change.
KEPT = ROOT / "build" / "upgrade"

MACHINE = """
    $mcuboot=@{old}/mcuboot/zephyr/zephyr.bin
    $node_image=@{old}/sensor_node/zephyr/zephyr.signed.bin
    $node_record=@{folder}/fleet/node-1.bin
    $node_key=@{folder}/fleet/node-1.key.bin
    $node_port="{folder}/console"
    include @{root}/samples/sensor_node/mcuboot.resc
    # Renode stops once a port that nobody reads is full.
    connector Disconnect sysbus.uart0 port
    sysbus.twi0.sensor Temperature 21.5
"""


def build(tree, name, *options):
    modules = os.environ["EXTRA_ZEPHYR_MODULES"].replace(str(ROOT), str(tree))
    command = ["west", "build", f"--build-dir={KEPT / name}"]
    if not (KEPT / name / "build.ninja").exists():
        command += ["--board=ntru_nrf52840dk", tree / "samples/sensor_node", *options, *NODE]
    result = process.run(
        command, 1800, os.environ | {"EXTRA_ZEPHYR_MODULES": modules}, capture=True
    )
    assert result.ok, result.output
    return KEPT / name


@pytest.mark.zephyr
@pytest.mark.full
@pytest.mark.timeout(1800)
def test_keys_counters_and_readings_outlast_a_trial_a_rollback_and_an_update(tmp_path):
    mcuboot = ("-DSB_CONFIG_BOOTLOADER_MCUBOOT=y", "-DSB_CONFIG_NTRU_UPDATE_TEST_KEY=y")
    old = build(last_release.tree(), "old", "--sysbuild", "--", *mcuboot)
    new = build(ROOT, "new", "--", "-DCONFIG_BOOTLOADER_MCUBOOT=y", "-DCONFIG_NTRU_UPDATE=y")
    image = tmp_path / "new.bin"
    signed_build.sign(
        old / "sensor_node", new / "zephyr/zephyr.bin", "1.1.0", image, options=["--pad"]
    )
    provision(tmp_path / "fleet", nodes=[1])
    update = (f"sysbus LoadBinary @{image} 0x75000", "machine Reset")
    machine = MACHINE.format(old=old, folder=tmp_path, root=ROOT)

    with emulated.running(tmp_path, machine, "uart0", "uart1") as site:
        site.hear("running 1.0.0, confirmed", "boot 1,")
        with site.gateway():
            site.wait_for_reading(1, 0)
        site.hear(rf"reading {len(site.readings()) + 2}:")

        # With no gateway the trial cannot succeed, and a reset ends it.
        site.renode(*update)
        site.hear("running 1.1.0, on trial", "boot 2,", "reading 0:")
        site.renode("machine Reset")
        site.hear("running 1.0.0, confirmed", "boot 3,")
        with site.gateway():
            site.wait_for_reading(3, 0)
        last = max(each["seq"] for each in site.readings() if each["boot"] == 3) + 3
        site.hear(f"reading {last + 1}:")

        site.renode(*update)
        site.hear("running 1.1.0, on trial", "boot 4,")
        with site.gateway():
            site.hear("update: confirmed")
            site.wait_for_reading(4, 1)
            site.renode("machine Reset")
            site.hear("running 1.1.0, confirmed", "boot 5,")
            site.wait_for_reading(5, 0)

        readings = site.readings()
        assert not re.search("made a new key|session: stale", site.log)
    numbers = {boot: [it["seq"] for it in readings if it["boot"] == boot] for boot in (1, 3, 4, 5)}
    assert all(each == list(range(len(each))) for each in numbers.values()), numbers
    assert len(numbers[1]) >= 3 and last in numbers[3]
    assert all(each["temperature"] == pytest.approx(21.5, abs=0.02) for each in readings)
