# SPDX-License-Identifier: Apache-2.0
"""A partition is found in each shape that Zephyr's releases give it."""

import pytest

from ntru.builds import Build

CELLS = "#address-cells = < 0x1 >; #size-cells = < 0x1 >;"
FIXED = f'compatible = "fixed-partitions"; {CELLS}'
MAPPED = 'compatible = "zephyr,mapped-partition";'
FLASH = f"reg = < 0x8000000 0x100000 >; {CELLS}"
RANGES = "ranges = < 0x0 0x8000000 0x100000 >;"
OURS = "ours: partition@3000 { reg = < 0x3000 0x1000 >; };"
INNER = "ours: partition@1000 { %s reg = < 0x1000 0x1000 >; };"
OUTER = f"reg = < 0x2000 0x8000 >; ranges = < 0x0 0x2000 0x8000 >; {CELLS}"

SHAPES = {
    "fixed": f"{FLASH} partitions {{ {FIXED} {OURS} }};",
    "fixed, in a flash with ranges": f"{FLASH} {RANGES} partitions {{ {FIXED} {OURS} }};",
    "with comments": f"""{FLASH} partitions {{ {FIXED}
        /* node '/soc/ours: x {{ reg = < 1 2 >;' defined in app.overlay:3 */
        other: ours: partition@3000 {{
            label = "}}";              /* in ../{{app}}/app.overlay:4 */
            reg = < 0x3000 0x1000 >; /* in app.overlay:5 */
        }}; }};""",
    "in a fixed one": f"""{FLASH} partitions {{ {FIXED} partition@2000 {{
        compatible = "fixed-subpartitions"; {OUTER} {INNER % ""} }}; }};""",
    "mapped": f"""{FLASH} {RANGES} partitions {{ ranges; {CELLS}
        ours: partition@3000 {{ {MAPPED} reg = < 0x3000 0x1000 >; }}; }};""",
    "in a mapped one": f"""{FLASH} {RANGES} partitions {{ ranges; {CELLS}
        partition@2000 {{ {MAPPED} {OUTER} {INNER % MAPPED} }}; }};""",
}


@pytest.fixture
def built(tmp_path):
    def built(flash, bus=f"ranges; {CELLS}", top="", config=""):
        (tmp_path / "zephyr").mkdir(exist_ok=True)
        (tmp_path / "zephyr/.config").write_text(config)
        tree = f"/dts-v1/;\n/ {{ {CELLS} {top} soc {{ {bus} memory: flash {{ {flash} }}; }}; }};"
        (tmp_path / "zephyr/zephyr.dts").write_text(tree)
        return Build(tmp_path)

    return built


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_place(built, shape):
    build = built(SHAPES[shape])
    assert build.partition("ours") == (0x3000, 0x1000, 0x8003000)
    assert build.partition("absent") is None


def test_a_bus_moves_the_flash(built):
    bus = f"ranges = < 0x0 0x10000000 0x10000000 >; {CELLS}"
    assert built(SHAPES["mapped"], bus).partition("ours") == (0x3000, 0x1000, 0x18003000)


def test_a_flash_that_ram_stands_in_for_has_no_address(built):
    build = built(SHAPES["fixed"], f'compatible = "zephyr,sim-flash"; {CELLS}')
    assert build.partition("ours").address is None


def test_a_serial_flash_has_an_address_only_if_the_code_runs_from_it(built):
    chip = (
        f"reg = < 0x0 >; partitions {{ {FIXED} {OURS} }};",
        "#address-cells=<1>; #size-cells=<0>;",
    )
    config = "CONFIG_FLASH_BASE_ADDRESS=0x60000000\n"
    assert built(*chip, config=config).partition("ours") == (0x3000, 0x1000, None)
    main = "chosen { zephyr,flash = &memory; };"
    assert built(*chip, main, config).partition("ours").address == 0x60003000


@pytest.mark.parametrize(
    ("flash", "cause"),
    [("reg = <", "line 2"), (f"{FLASH} ours: p {{ }};", "no reg"), (OURS, "number of cells")],
)
def test_a_damaged_tree_is_named(built, flash, cause):
    with pytest.raises(ValueError, match=f"zephyr.dts: .*{cause}"):
        built(flash).partition("ours")
