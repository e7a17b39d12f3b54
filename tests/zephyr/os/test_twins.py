# SPDX-License-Identifier: Apache-2.0
"""One seed, flashed again and again to the Cortex-M0 in Renode."""

import re

import pytest

from ntru.keys import records
from scripts import process
from scripts.env import ROOT
from tests.zephyr.os.test_builds import M0, build

pytestmark = [pytest.mark.zephyr, pytest.mark.full]

CHIP = f"""\
mach clear
$name="{{name}}"
include @{ROOT}/boards/ntru/{M0}/support/machine.resc
sysbus LoadELF @build/zephyr/zephyr.elf
runMacro $reset
sysbus.usart1 CreateFileBackend $CWD/{{name}}.log true
"""
BOOT = """\
sysbus LoadBinary @seed.bin 0x0801F000
emulation RunFor "0.1"
"""
#: A word of the main stack, which nothing writes before the kernel starts.
STACK = 'sysbus WriteDoubleWord `sysbus GetSymbolAddress "z_main_stack"` 1\n'
CHIPS = {
    "first": BOOT,
    "same": BOOT,
    "id": "sysbus WriteDoubleWord 0x1FFFF7AC 1\n" + BOOT,
    "ram": STACK + BOOT,
    "powered": BOOT + "machine Reset\n" + BOOT,
}


def test_the_chips_id_and_its_ram_each_change_the_stream(tmp_path):
    result = build(tmp_path / "build", M0, "CONFIG_MAIN_STACK_SIZE=2560")
    assert result.ok, result.output
    (tmp_path / "seed.bin").write_bytes(records.seed(bytes(range(32))).ljust(4096, b"\xff"))
    script = "".join(f"{CHIP.format(name=name)}{steps}Clear\n" for name, steps in CHIPS.items())
    (tmp_path / "twins.resc").write_text(script)
    command = ["renode", "--disable-xwt", "--console", "--plain", "-e", "i @twins.resc", "-e", "q"]
    ran = process.run(command, 240, None, tmp_path, capture=True)
    logs = {path.stem: path.read_text() for path in tmp_path.glob("*.log")}
    assert logs.keys() == CHIPS.keys(), ran.output
    drawn = {name: re.findall(r"drew 0 (\w{16})", log) for name, log in logs.items()}

    # The emulator has no noise of its own, so what differs below comes from that one change.
    assert drawn["first"] == drawn["same"] == drawn["powered"][:1]
    assert len({*drawn["first"], *drawn["id"], *drawn["ram"], *drawn["powered"]}) == 4
