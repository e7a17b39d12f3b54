# SPDX-License-Identifier: Apache-2.0
"""`./run demo --ble`: one gateway, three Bluetooth nodes and the Cortex-M0 on its UART."""

import itertools
import re
import tempfile
from pathlib import Path

from ntru.fleet.provision import provision
from ntru.native.cbuild import BuildError
from scripts.demo import in_renode
from scripts.demo.readings_file import Reading
from scripts.demo.renode_log import Failed, Outcome, read_outcome
from scripts.emulators import power_model
from scripts.env import ROOT, say

BOARD = in_renode.BOARDS["gateway"]
WIRED = in_renode.NODE_ID
NODES = (WIRED, 2, 3, 4)
#: Emulated. It ends before any node takes its second reading.
SECONDS = 10
TIMEOUT = 1800

START = f"""\
sysbus.i2c1.sensor Temperature {{reading.temperature}}
sysbus.i2c1.sensor Humidity {{reading.humidity}}
sysbus LoadBinary @keys/node-{WIRED}.key.bin 0x08016800
$global.gateway_keys=@keys/gateway.keys.bin
include @project/samples/gateway/sessions.resc
include @project/samples/gateway/radio.resc
$global.radio_elf=@radio.elf
"""

RADIO_NODE = """\
$global.name="radio{node}"
$global.radio_record=@keys/node-{node}.bin
$global.radio_key=@keys/node-{node}.key.bin
$global.radio_address={node}
include @project/samples/gateway/radio_node.resc
sysbus.uart0 CreateFileBackend $CWD/radio{node}.log true
sysbus.twi0.sensor Temperature {reading.temperature}
sysbus.twi0.sensor Humidity {reading.humidity}
"""

MTU = re.compile(r"connected, ATT MTU (\d+)")
RADIO = re.compile(r"radio: since boot .* (\d+) uJ")


def main(env: dict[str, str], readings: list[Reading]) -> int:
    try:
        show(run(env, dict(zip(NODES, itertools.cycle(readings)))))
    except Failed as error:
        say(f"./run demo: {error}")
        return 1
    return 0


def run(env: dict[str, str], fed: dict[int, Reading]) -> dict[int, tuple[Outcome, str]]:
    """Each node's outcome and log. Raises Failed unless the gateway prints what each was fed."""
    builds = {
        "sensor_node": in_renode.build("sensor_node", env, False),
        "radio": in_renode.build("sensor_node", env, False, BOARD),
        "gateway": in_renode.build("gateway", env, False, options=["-DCONFIG_SAMPLE_BLE=y"]),
    }
    with tempfile.TemporaryDirectory(prefix="ntru-demo-") as name:
        folder = Path(name)
        say("Making fresh keys for the gateway and four nodes")
        try:
            provision(folder / "keys", NODES, in_renode.set_of(builds["sensor_node"]))
        except BuildError as error:
            raise Failed(f"cannot build the provisioning tool:\n{error}") from error

        (folder / "project").symlink_to(ROOT)
        for image, build in builds.items():
            (folder / f"{image}.elf").symlink_to(build / "zephyr.elf")
        script = in_renode.SETUP + START.format(reading=fed[WIRED])
        script += "".join(RADIO_NODE.format(node=node, reading=fed[node]) for node in NODES[1:])
        (folder / "demo.resc").write_text(f'{script}emulation RunFor "{SECONDS}"\n')

        say("Booting all five in Renode, which takes a minute or two with Bluetooth")
        in_renode.emulate_until(
            folder, env, TIMEOUT, lambda: all(_lines(folder, node) for node in NODES)
        )
        gateway_log = in_renode.text_of(folder / "gateway.log")
        found = {}
        for node in NODES:
            log = in_renode.text_of(folder / ("node.log" if node == WIRED else f"radio{node}.log"))
            found[node] = read_outcome([fed[node]], log, gateway_log, _lines(folder, node)), log
        return found


def _lines(folder: Path, node: int) -> str:
    """The first copy of the node's reading: it comes again if its acknowledgement is late."""
    log = in_renode.text_of(folder / "gateway.log")
    return "".join(re.findall(rf'\[\{{"bn":"node-{node}:".*\n', log)[:1])


def show(found: dict[int, tuple[Outcome, str]]) -> None:
    row_format = "  {:>4}  {:<24}  {:>11}  {:>10}  {:>8}  {:>8}  {:>14}".format
    print(f"\nDecrypted by the gateway ({found[WIRED][0].set_name.upper()}, in sessions):\n")
    print(f"{'':59}{' estimates in uJ ':-^34}")
    print(
        row_format("node", "link", "temperature", "humidity", "to seal", "to send", "radio so far")
    )
    for node, (outcome, log) in found.items():
        row = outcome.rows[0]
        link = "UART" if node == WIRED else f"Bluetooth, ATT MTU {MTU.findall(log)[-1]}"
        radio = "" if node == WIRED else f"{int(RADIO.findall(log)[0]):,}"
        values = (f"{row.reading.temperature:.2f} Cel", f"{row.reading.humidity:.2f} %RH")
        print(
            row_format(node, link, *values, row.seal.microjoules, row.transmit.microjoules, radio)
        )
    power = power_model.load(BOARD)
    print(f"\nNode {WIRED} is a Cortex-M0; the others are nRF52840s. The estimates are theirs.")
    print("radio so far: advertising, connecting, the handshake and this reading, at")
    print(
        f"  {power.radio_send_microamp / 1e3:g} mA to send and "
        f"{power.radio_receive_microamp / 1e3:g} mA to listen ({power.radio_source})."
    )
