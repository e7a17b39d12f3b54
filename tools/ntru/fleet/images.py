# SPDX-License-Identifier: Apache-2.0
"""One Intel HEX file for a node: its records, each at its partition's address."""

import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from intelhex import IntelHex, IntelHexError

from ntru import inputs

#: What a node is given, and the label of the partition for each.
LABELS = {
    "record": "ntru_provision_partition",
    "seed": "ntru_seed_partition",
    "keys": "ntru_keys_partition",
}
#: Flash takes whole words. This is a multiple of any chip's.
WRITE_BLOCK = 16
#: A node's key store has at least this many pages, and a key must fit in one.
_KEY_PAGES = 3
_FILE_MAX = 32 * inputs.MB


class Partition(NamedTuple):
    address: int
    size: int


class Target(NamedTuple):
    #: By the names of LABELS. A board with a true generator has no seed.
    partitions: Mapping[str, Partition]
    #: The firmware's default set, if that is known.
    set_name: str | None = None
    #: The board, or the build, for messages.
    name: str = ""
    #: For native_sim, whose flash is a file: its size.
    simulated: int = 0


DEFAULT_BOARD = "ntru_stm32f072b_disco"
BOARDS = {
    "ntru_stm32f072b_disco": Target(
        {
            "record": Partition(0x0801D800, 0x1800),
            "seed": Partition(0x0801F000, 0x1000),
            "keys": Partition(0x08016800, 0x1800),
        },
        name="ntru_stm32f072b_disco",
    ),
    "ntru_nrf52840dk": Target(
        {"record": Partition(0xFC000, 0x4000), "keys": Partition(0xDD000, 0x3000)},
        name="ntru_nrf52840dk",
    ),
    "native_sim": Target(
        {"record": Partition(0x100000, 0x1000), "keys": Partition(0x101000, 0x3000)},
        name="native_sim",
        simulated=0x200000,
    ),
}


def summary(target: Target) -> str:
    places = (f"{name} at 0x{place.address:08X}" for name, place in target.partitions.items())
    return f"{target.name} ({', '.join(places)})"


def _text(path: Path) -> str:
    return inputs.read(path, _FILE_MAX).decode(errors="replace")


def main_image(folder: Path) -> Path:
    """The folder of the application's own build, which sysbuild puts beside others."""
    if (domains := folder / "domains.yaml").is_file():
        return folder / str(re.findall(r"(?m)^default: *(\S*)|\Z", _text(domains))[0])
    return folder


def partition(folder: Path, label: str, base: int = 0) -> Partition | None:
    """Of the image built in `folder`, in flash that starts at `base`."""
    tree = _text(folder / "zephyr" / "zephyr.dts")
    found = re.search(rf"\b{label}: [^{{}};]*\{{[^{{}}]*?\breg = < *(\w+) (\w+) *>", tree)
    return Partition(base + int(found[1], 0), int(found[2], 0)) if found else None


def partitions_of(folder: Path, base: int) -> dict[str, Partition]:
    """Those of LABELS that it has."""
    found = {name: partition(folder, label, base) for name, label in LABELS.items()}
    return {name: place for name, place in found.items() if place}


def from_build(build: Path) -> Target:
    """The partitions and the set of the firmware that west built in the folder `build`."""
    folder = main_image(build)
    if not (folder / "zephyr" / "zephyr.dts").is_file():
        raise ValueError(f"{folder} is not a Zephyr build folder: it has no zephyr/zephyr.dts")
    config = _text(folder / "zephyr" / ".config")
    base = re.search(r"(?m)^CONFIG_FLASH_BASE_ADDRESS=(\w+)", config)
    file = partition(folder, "flash0") if "\nCONFIG_BOARD_NATIVE_SIM=y" in config else None
    partitions = partitions_of(folder, int(base[1], 0) if base else 0) if base or file else {}
    if "record" not in partitions:
        raise ValueError(f"the board in {folder} has no {LABELS['record']} in mapped flash")
    chosen = re.search(r"(?m)^CONFIG_NTRU_SET_(\w+)=y", config)
    set_name = chosen[1].lower() if chosen else None
    return Target(partitions, set_name, f"the build in {build}", file.size if file else 0)


def padded(record: bytes) -> bytes:
    return record + b"\xff" * (-len(record) % WRITE_BLOCK)


def all_padded(parts: Mapping[str, bytes]) -> dict[str, bytes]:
    return {name: padded(record) for name, record in parts.items()}


def check_room(target: Target, parts: Mapping[str, bytes]) -> None:
    """For a node's bare records."""
    for name, record in parts.items():
        if len(record) > target.partitions[name].size // (_KEY_PAGES if name == "keys" else 1):
            raise ValueError(
                f"the set is too large: {LABELS[name]} cannot take {len(record)} bytes"
            )


def to_hex(target: Target, parts: Mapping[str, bytes], firmware: Sequence[Path] = ()) -> bytes:
    """With the HEX files `firmware`, if there are any."""
    image, text = IntelHex(), io.StringIO()
    for name, content in parts.items():
        if not 0 < len(content) <= target.partitions[name].size:
            raise ValueError(f"the record for {LABELS[name]} is empty, or larger than that")
        image.frombytes(content, target.partitions[name].address)
    for path in firmware:
        try:
            code = IntelHex(io.StringIO(_text(path)))
            code.start_addr = None
            image.merge(code)
        except IntelHexError as error:
            raise ValueError(f"{path} is not Intel HEX, or overlaps the rest: {error}") from None
    image.write_hex_file(text)
    return text.getvalue().encode()


def to_flash_file(target: Target, parts: Mapping[str, bytes]) -> bytes:
    """For native_sim's --flash."""
    flash = bytearray(b"\xff" * target.simulated)
    for name, content in parts.items():
        start = target.partitions[name].address
        flash[start : start + len(content)] = content
    return bytes(flash)


def segments(text: bytes) -> list[tuple[int, bytes]]:
    """Each run of bytes in a HEX file, with its address."""
    try:
        image = IntelHex(io.StringIO(text.decode(errors="replace")))
    except IntelHexError as error:
        raise ValueError(f"this is not Intel HEX: {error}") from None
    return [(start, image.gets(start, end - start)) for start, end in image.segments()]
