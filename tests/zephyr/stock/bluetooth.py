# SPDX-License-Identifier: Apache-2.0
"""samples/sensor_node, with no sensor or power model, and samples/gateway on two stock DKs."""

import json
import re

from ntru import cli
from scripts.env import ROOT

GATEWAY_KEYS = 0xA9000
STEP, STEPS = 0.25, 60


def command(*words):
    assert cli.main(list(map(str, words))) == 0


def make(renode, name, image, folder, address):
    renode("mach clear")
    renode(f'$name="{name}"')
    renode(f"$elf=@{image}/zephyr/zephyr.elf")
    renode(f"include @{ROOT}/boards/stock/nrf52840dk_machine.resc")
    renode(f"sysbus.uart0 CreateFileBackend @{folder}/{name}.log true")
    renode(f"sysbus WriteDoubleWord 0x100000A4 {address}")  # FICR: its Bluetooth address
    renode("connector Connect sysbus.radio air")


def run_until(renode, condition, folder):
    for _ in range(STEPS):
        renode(f'emulation RunFor "{STEP}"')
        if condition():
            return
    raise AssertionError([log.read_text() for log in (folder / "node.log", folder / "gateway.log")])


def test_readings_arrive_over_bluetooth_across_resets(renode, build, folder):
    fleet = folder / "fleet"
    command("provision", fleet, "--node", 1, "--build", build / "sensor_node")
    command("flash", fleet, "--node", 1, "--", "cp", "{}", folder / "node.hex")
    renode('emulation CreateBLEMedium "air"')
    renode("emulation SetGlobalAdvanceImmediately true")
    make(renode, "gateway", build / "gateway", folder, 100)
    renode(f"sysbus LoadBinary @{fleet}/gateway.keys.bin {GATEWAY_KEYS:#x}")
    renode(f"include @{ROOT}/samples/gateway/bridge.resc")
    renode("sysbus.radio PaceEmulation")
    make(renode, "node", build / "sensor_node", folder, 1)
    renode(f"sysbus LoadHEX @{folder}/node.hex")

    def readings():
        lines = re.findall(r'\[\{"bn":"node-1:".*\}\]', (folder / "gateway.log").read_text())
        found = ({record["n"]: record.get("v") for record in json.loads(it)} for it in lines)
        return {(each["boot"], each["seq"]): each["uptime"] for each in found}

    run_until(renode, readings, folder)
    for name in ("gateway", "node"):
        renode(f'mach set "{name}"')
        renode("machine Reset")
    run_until(renode, lambda: (2, 0) in readings(), folder)

    assert readings() == {(1, 0): 1, (2, 0): 1}
    assert (folder / "node.log").read_text().count("radio: connected, ATT MTU 247") == 2
    for name in ("gateway", "node"):
        renode(f'mach set "{name}"')
        assert renode.number("sysbus.dataFlash Faults") == 0
