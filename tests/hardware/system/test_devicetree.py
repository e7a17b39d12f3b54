# SPDX-License-Identifier: Apache-2.0
"""The board's devicetree, as a build sees it, against what LiteX generated."""

import json

import pytest

from ntru import dts
from ntru.builds import Build
from scripts.fpga import board, layout, sources

pytestmark = [pytest.mark.full, pytest.mark.zephyr, pytest.mark.timeout(1200)]

#: LiteX's name for the registers of each node, and for its interrupt.
BLOCKS = {
    "ctrl0": "ctrl",
    "uart0": "uart",
    "uart1": "link",
    "timer0": "timer0",
    "wdt0": "watchdog0",
    "i2c0": "i2c",
    "spi0": "spiflash",
}
RENAMED = {"i2c_write": "i2c_w", "i2c_read": "i2c_r"} | {
    f"spiflash_master_{name}": f"spiflash_core_master_{name}"
    for name in ("cs", "phyconfig", "rxtx", "status")
}


@pytest.fixture(scope="module")
def build():
    return Build(board.build("minimal_node"))


@pytest.fixture(scope="module")
def litex():
    return json.loads((sources.generated() / "csr.json").read_text())


def test_both_have_the_same_registers(build, litex):
    ours = set()
    for label, block in BLOCKS.items():
        props = build.tree.label2node[label].props
        cells = props["reg"].to_nums()
        places = zip(cells[::2], cells[1::2], strict=True)
        for name, place in zip(props["reg-names"].to_strings(), places, strict=True):
            ours.add((RENAMED.get(f"{block}_{name}", f"{block}_{name}"), *place))
    theirs = litex["csr_registers"].items()
    assert ours == {(name, each["addr"], 4 * each["size"]) for name, each in theirs}


def test_both_have_the_same_interrupts(build, litex):
    ours = {
        f"{BLOCKS.get(node.labels[0], node.labels[0])}_interrupt": cells.to_nums()[0]
        for node in build.tree.node_iter()
        if (cells := node.props.get("interrupts"))
    }
    theirs = {key: at for key, at in litex["constants"].items() if key.endswith("_interrupt")}
    del theirs["config_cpu_has_interrupt"]
    assert ours == theirs


def test_both_have_the_same_memories_and_clock(build, litex):
    for label, name in (("ram", "main_ram"), ("accel", "accel")):
        memory = litex["memories"][name]
        assert dts.reg(build.tree.label2node[label]) == (memory["base"], memory["size"])
    constants = litex["constants"]
    assert int(build.settings["SYS_CLOCK_HW_CYCLES_PER_SEC"]) == constants["config_clock_frequency"]
    assert int(build.settings["LITEX_CSR_DATA_WIDTH"]) == constants["config_csr_data_width"]
    assert ("CPU_HAS_DCACHE" in build.settings) == ("config_cpu_has_dcache" in constants)
    for label in ("uart0", "uart1"):
        assert build.tree.label2node[label].props["current-speed"].to_num() == layout.BAUD


def test_the_partitions_are_where_the_rom_and_the_commands_look(build, litex):
    image = build.partition("image_partition")
    assert image.offset == litex["constants"]["image_offset"]
    assert image.size >= 8 + layout.RAM_SIZE
    partition = build.partition("ntru_partition")
    assert partition == (layout.PARTITION_OFFSET, layout.PARTITION_SIZE, None)


def test_a_node_has_a_seed_and_the_accelerator_and_no_secret_addresses(build):
    assert {"NTRU_RANDOM_SEED", "NTRU_ACCEL"} <= build.settings.keys()
    assert not {"ENTROPY_HAS_DRIVER", "NTRU_SECRET_ADDRESSES"} & build.settings.keys()
