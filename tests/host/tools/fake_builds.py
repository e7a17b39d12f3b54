# SPDX-License-Identifier: Apache-2.0
"""The few files of a Zephyr build that the tools read."""

from intelhex import IntelHex


def image(folder, settings, base, **partitions):
    """`partitions` has an offset and a size for each label."""
    (folder / "zephyr").mkdir(parents=True, exist_ok=True)
    (folder / "zephyr/.config").write_text("".join(f"CONFIG_{each}\n" for each in settings))
    nodes = "".join(
        f"{label}: partition@{offset:x} {{ reg = <{offset} {size}>; }};"
        for label, (offset, size) in partitions.items()
    )
    (folder / "zephyr/zephyr.dts").write_text(
        f"/dts-v1/; / {{ #address-cells = <1>; flash {{ reg = <{base} 0x100000>; partitions {{"
        f' compatible = "fixed-partitions"; #address-cells = <1>; {nodes} }}; }}; }};'
    )


def with_mcuboot(folder, settings, base=0):
    places = {"ntru_keys_partition": (0x20000, 0x3000), "ntru_provision_partition": (0x30000, 4096)}
    image(folder / "node", settings, base, **places)
    for name, file, offset in (("mcuboot", "zephyr", 0), ("node", "zephyr.signed", 0xC000)):
        (folder / name / "zephyr").mkdir(parents=True, exist_ok=True)
        IntelHex({base + offset: 1}).write_hex_file(folder / name / f"zephyr/{file}.hex")
    (folder / "domains.yaml").write_text("default: node\n")
    return folder
