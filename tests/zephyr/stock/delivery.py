# SPDX-License-Identifier: Apache-2.0
"""samples/minimal_node on a stock board, provisioned from its build, against `ntru gateway`."""

import re
import time

from elftools.elf.elffile import ELFFile

from ntru import cli
from ntru.gateway.folder import STORE
from ntru.gateway.reader import Reader
from scripts.emulators.processes import ntru
from scripts.env import ROOT
from tests.host.gateway.cable import cable_to

INTERVAL = 120
#: Seconds that the node runs at a time, and that the gateway then has to answer.
STEP = 0.1
STEPS = 300
STACK_TO_SPARE = 256


def command(*words):
    assert cli.main(list(map(str, words))) == 0


def make_node(renode, build, folder):
    command("provision", folder / "fleet", "--node", 1, "--build", build)
    command("flash", folder / "fleet", "--node", 1, "--", "cp", "{}", folder / "node.hex")
    board = re.search(r'CONFIG_BOARD="(\w+)"', (build / "zephyr/.config").read_text())[1]
    if '"phy_clk_divisor", "mmap' in " ".join((build / "zephyr/zephyr.dts").read_text().split()):
        renode("$spi=0xE000C008")
    renode(f"$elf=@{build}/zephyr/zephyr.elf")
    renode(f"$records=@{folder}/node.hex")
    renode(f'$port="{folder}/tty"')
    renode(f"include @{ROOT}/boards/stock/{board}.resc")
    renode('emulation SetGlobalQuantum "0.01"')
    renode("emulation SetGlobalAdvanceImmediately true")
    uart = "sysbus.uart1" if board == "nrf52840dk" else "sysbus.link"
    if console := {"nrf52840dk": "uart0", "litex_vexriscv": None}.get(board, "console"):
        renode(f"sysbus.{console} CreateFileBackend @{folder}/console.log true")
    renode(f"{uart} CreateFileBackend @{folder}/line.bin true")


def run_alone(renode, folder, seconds):
    with cable_to(folder / "tty"):  # It leads nowhere.
        renode(f'emulation RunFor "{seconds}"')


def serve(renode, folder, count, node=1):
    """Until the gateway has so many readings, and the node has heard that. Returns them."""

    def step():
        renode(f'emulation RunFor "{STEP}"')
        time.sleep(STEP)

    fleet = folder / "fleet"
    with ntru("gateway", fleet, "--serial", folder / "tty"), Reader(fleet / STORE) as store:
        for _ in range(STEPS):
            if len(store.history(node)) < count:
                step()
        for _ in range(5):
            step()
        return store.history(node)


def unused_stack(renode, build):
    """Renode's RAM starts as zeros."""
    with open(build / "zephyr/zephyr.elf", "rb") as file:
        (stack,) = ELFFile(file).get_section_by_name(".symtab").get_symbol_by_name("z_main_stack")
    read = renode(f"sysbus ReadBytes {stack['st_value']:#x} {stack['st_size']}")
    return next(at for at, byte in enumerate(re.findall(r"0x(\w\w)", read)) if byte != "00")


def test_readings_arrive_across_resets(renode, build, folder):
    make_node(renode, build, folder)
    assert len(serve(renode, folder, 1)) == 1

    # With no gateway, the next reading and that of the next boot can only wait in flash.
    run_alone(renode, folder, INTERVAL)
    renode("machine Reset")
    run_alone(renode, folder, 2)

    # The power fails in the middle of a boot's first write, which with ECC spoils the word.
    renode("machine Reset")
    renode("sysbus.dataFlash TearNextWrite true")
    run_alone(renode, folder, 1)
    assert renode("sysbus.dataFlash PowerIsCut") == "True"

    renode("machine Reset")
    readings = serve(renode, folder, 4)

    assert [(each.boot, each.seq) for each in readings[:3]] == [(1, 0), (1, 1), (2, 0)]
    assert readings[3].boot > 2
    assert [each.values["moisture"] for each in readings] == [0.4, 0.38, 0.4, 0.4]
    assert renode.number("sysbus.dataFlash TornReads") > 0
    assert renode.number("sysbus.dataFlash Faults") == 0
    assert renode.number("sysbus.dataFlash Erases") > 0
    assert not re.search(b"moisture|on its way|Booting", (folder / "line.bin").read_bytes())
    print(f"{(unused := unused_stack(renode, build))} bytes of the main stack were never used")
    assert unused >= STACK_TO_SPARE
