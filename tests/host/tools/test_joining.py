# SPDX-License-Identifier: Apache-2.0
"""Provisioned nodes join: in the demo with its live page, and after provisioning over a shell."""

import os
import re
import signal
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ntru.console import Failure
from ntru.fleet import enrolment, images, serialshell
from scripts import process
from scripts.demo import in_renode, live_nodes, live_page
from scripts.env import ROOT
from tests.host.tools.browser import chromium

pytestmark = [pytest.mark.full, pytest.mark.timeout(1800)]

BOARDS = "project/boards/ntru"
FACTORY = f"""\
emulation SetGlobalQuantum "0.01"
emulation CreateUARTHub "line"
$name="gateway"
include @{BOARDS}/ntru_nrf52840dk/support/machine.resc
sysbus LoadELF @gateway.elf
runMacro $reset
sysbus LoadBinary @fleet/gateway.keys.bin 0xA9000
connector Connect sysbus.uart1 line
sysbus.uart0 CreateFileBackend $CWD/gateway.log true
emulation CreateUartPtyTerminal "gateway-port" $CWD/gateway-port
connector Connect sysbus.uart0 gateway-port
mach clear

$name="node"
include @{BOARDS}/ntru_stm32f072b_disco/support/machine.resc
sysbus LoadELF @factory.elf
runMacro $reset
include @project/samples/sensor_node/boards/ntru_stm32f072b_disco.resc
connector Connect sysbus.usart3 line
emulation RunFor "1"
emulation CreateUartPtyTerminal "node-port" $CWD/node-port
connector Connect sysbus.usart1 node-port
emulation StartAll
{live_nodes.WAIT}
emulation PauseAll

sysbus LoadELF @sensor_node.elf
machine Reset
sysbus.i2c1.sensor Temperature 12.25
emulation RunFor "3"
"""


def wait_for(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


@contextmanager
def demo(folder, *options):
    """Yields the page's address. Ctrl-C must then end the demo well, and leave no key behind."""
    (scratch := folder / "scratch").mkdir()
    env = {**os.environ, "PYTHONPATH": f"{ROOT}:{ROOT / 'tools'}", "TMPDIR": str(scratch)}
    command, log = [sys.executable, "-m", "scripts.demo", "--web", *options], folder / "log"
    # A run in the background ignores Ctrl-C, and a child would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with log.open("wb") as output, process.started(command, env, folder, output) as child:

        def address():
            assert child.poll() is None, log.read_text()
            return re.search(r"page is at (http://127\.0\.0\.1:\d+/) ", log.read_text())

        yield wait_for(address, 1200)[1]
        child.send_signal(signal.SIGINT)
        assert child.wait(120) == 0, log.read_text()
    assert not list(scratch.glob("ntru-demo-*"))


@pytest.mark.zephyr
def test_nodes_from_a_csv_file_join_and_are_on_the_page(tmp_path):
    (tmp_path / "fed.csv").write_text("temperature,humidity\n-7.25,61.5\n")
    with demo(tmp_path, "--readings", "fed.csv") as url, chromium() as page:
        page.goto(url)
        expect(page.locator("#nodes a")).to_have_text(list(live_page.NODES.values()))
        expect(page.locator("#nodes td:nth-child(3)")).to_have_text(["-7.25 °C · 61.5 % RH"] * 3)
        operations = page.locator("#energy td:first-child")
        expect(operations).to_have_text(["seal", "transmit", "handshake", "idle"], timeout=600_000)
        expect(page.locator("#days")).to_have_text(re.compile(r"[\d.,]+ days"))
        expect(page.locator("#chosen")).to_contain_text("counter of instructions")


def test_without_zephyr_the_page_shows_simulated_nodes(tmp_path):
    with demo(tmp_path, "--host") as url, chromium() as page:
        page.goto(url)
        expect(page.locator("#nodes svg")).to_have_count(8)


@pytest.mark.zephyr
def test_a_node_is_provisioned_over_its_shell_and_joins(ntru, tmp_path, monkeypatch):
    env = dict(os.environ)
    monkeypatch.setitem(in_renode.BOARDS, "factory", live_nodes.BOARD)
    builds = {sample: in_renode.build(sample, env, False) for sample in in_renode.BOARDS}
    for sample, build in builds.items():
        Path(f"{sample}.elf").symlink_to(build / "zephyr.elf")
    target = images.from_build(builds["sensor_node"].parent)
    assert target[:2] == (images.BOARDS[live_nodes.BOARD].partitions, "ees743ep1")
    ntru("provision", "fleet", "--node", 1)

    def provision(*options):
        ports = ("--serial", "node-port", "--gateway-serial", "gateway-port", "--timeout", 120)
        return ntru("provision", "fleet", *ports, *options)

    with live_nodes.running(tmp_path, env, FACTORY, tmp_path / "node-port") as alive:
        assert provision("--node", 6, "--json").json["enrolled"] == 2
        assert "--erase destroys them" in provision("--node", 7).err
        assert "enrolled already" in provision("--node", 6, "--erase").err
        with serialshell.connect("node-port", 115200, 120) as shell:
            with pytest.raises(Failure, match="damaged on its way"):
                shell.ask("factory write queue 0 00112233 12345678", "wrote")
            with pytest.raises(Failure, match="not blank"):
                serialshell.write_node(shell, {"record": bytes(16)}, print)
        ran = provision("--node", 6, "--erase", "--renew", "--json")
        assert ran.json["added"] == [{"node": 6, "name": "", "file": None}]
        with serialshell.connect("gateway-port", 115200, 120) as shell:
            assert shell.ask("ntru node list", r"(\d+) of 64 nodes")[1] == "2"
        Path("go").touch()
        wait_for(lambda: not alive())

    assert [each.node for each in enrolment.read(Path("fleet/enrolment.jsonl"))] == [1, 6]
    assert os.listdir("fleet/nodes") == ["node-1.hex"]
    log = Path("gateway.log").read_text()
    assert re.search(r'"bn":"node-6:".*"temperature","u":"Cel","v":12\.25', log), log[-2000:]
