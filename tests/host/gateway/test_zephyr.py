# SPDX-License-Identifier: Apache-2.0
"""The gateway and the bridge against real Zephyr images."""

import os
from contextlib import contextmanager

import pytest

from ntru import cli
from ntru.fleet.provision import provision
from ntru.gateway.folder import STORE
from ntru.gateway.reader import Reader
from ntru.keys import keystore, records
from ntru.simulate import fleet_files
from scripts import process
from scripts.demo import in_renode
from scripts.emulators.processes import ntru, wait_for
from scripts.env import ROOT
from tests.host.gateway import support

pytestmark = [pytest.mark.zephyr, pytest.mark.full, pytest.mark.timeout(1200)]

NODE = """\
$name="node"
include @project/boards/ntru/ntru_stm32f072b_disco/support/machine.resc
sysbus LoadELF @sensor_node.elf
runMacro $reset
include @project/samples/sensor_node/boards/ntru_stm32f072b_disco.resc
sysbus LoadBinary @record.bin 0x0801D800
sysbus LoadBinary @seed.bin 0x0801F000
sysbus LoadBinary @key.bin 0x08016800
sysbus.i2c1.sensor Temperature 21.5
emulation CreateUartPtyTerminal "line" "{device}" true
connector Connect sysbus.usart3 line
start
"""


@contextmanager
def renode(folder, script, device):
    command = ["renode", "--disable-xwt", "--port", "-2", "-e", f"include @{script}"]
    with open(folder / "renode.log", "wb") as log, process.started(command, None, folder, log):
        wait_for("Renode's serial line", device.exists)
        yield


def link_images(folder, *samples):
    (folder / "project").symlink_to(ROOT)
    for sample in samples:
        build = in_renode.build(sample, dict(os.environ), sealed=False)
        (folder / f"{sample}.elf").symlink_to(build / "zephyr.elf")


def test_the_sample_node_on_its_uart_outlives_a_kill_of_the_gateway(tmp_path):
    folder, device = support.make(tmp_path, sets=["ees743ep1"]), tmp_path / "tty"
    record, key = fleet_files.read(folder)[0]
    link_images(tmp_path, "sensor_node")
    (tmp_path / "record.bin").write_bytes(record)
    (tmp_path / "seed.bin").write_bytes(records.seed(os.urandom(32)))
    (tmp_path / "key.bin").write_bytes(keystore.node_image(keystore.node_key_record(1, key)))
    (tmp_path / "node.resc").write_text(NODE.format(device=device))
    with renode(tmp_path, "node.resc", device):
        for count in (1, 2):
            with ntru("gateway", folder, "--serial", device), Reader(folder / STORE) as store:
                wait_for("a reading", lambda count=count: store.totals()["readings"] >= count)
                readings, node = store.history(1), store.node(1)
    assert [it.seq for it in readings[:2]] == [0, 1] and node.sessions >= 2
    assert readings[1].values["temperature"] == 21.5


def test_the_bridge_reads_the_sample_gateways_console(tmp_path):
    link_images(tmp_path, "sensor_node", "gateway")
    provision(tmp_path / "keys")
    script = in_renode.SETUP + in_renode.START_SESSION + 'emulation RunFor "12"\n'
    (tmp_path / "demo.resc").write_text(script)
    in_renode.emulate(tmp_path, dict(os.environ), 10)
    assert cli.main(["bridge", str(tmp_path / "gateway.log"), "--db", str(tmp_path / "db")]) == 0
    with Reader(tmp_path / "db") as store:
        assert [it.seq for it in store.history(1)] == [0, 1]
        assert store.history(1)[0].units["humidity"] == "%RH"
        assert store.totals()["rejects"] == {}
