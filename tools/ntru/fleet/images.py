# SPDX-License-Identifier: Apache-2.0
"""One Intel HEX file for a node: its records, each at its partition's address."""

import io
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from intelhex import IntelHex, IntelHexError

from ntru import dts, inputs
from ntru.builds import Build
from ntru.keys import records

#: What a node is given, and the label of the partition for each.
LABELS = {
    "record": "ntru_provision_partition",
    "seed": "ntru_seed_partition",
    "keys": "ntru_keys_partition",
}
#: The one partition that takes the place of them all.
SHARED = "ntru_partition"
#: Flash takes whole words. This is a multiple of any chip's.
WRITE_BLOCK = 32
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

    @property
    def shared(self) -> Partition | None:
        """The ntru_partition, if that is where all the records go."""
        record = self.partitions.get("record")
        return record if record == self.partitions.get("keys") else None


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
        dict.fromkeys(("record", "keys"), Partition(0x100000, 0x10000)),
        name="native_sim",
        simulated=0x200000,
    ),
}


def summary(target: Target) -> str:
    if target.shared:
        return f"{target.name} ({SHARED} at 0x{target.shared.address:08X})"
    places = (f"{name} at 0x{place.address:08X}" for name, place in target.partitions.items())
    return f"{target.name} ({', '.join(places)})"


def partitions_of(build: Build) -> dict[str, Partition]:
    """Those of LABELS that it has, where a programmer can reach them."""
    if shared := build.partition(SHARED):
        names = LABELS.keys() - (() if "NTRU_RANDOM_SEED" in build.settings else {"seed"})
        address = shared.offset if shared.address is None else shared.address
        return {name: Partition(address, shared.size) for name in LABELS if name in names}
    found = {name: build.partition(label) for name, label in LABELS.items()}
    return {
        name: Partition(place.address, place.size)
        for name, place in found.items()
        if place and place.address is not None
    }


def from_build(folder: Path) -> Target:
    """The partitions and the set of the firmware that west built there."""
    build = Build(folder)
    if "record" not in (partitions := partitions_of(build)):
        raise ValueError(
            f"the board in {build.folder} has no {SHARED}, nor a mapped {LABELS['record']}"
        )
    sets = (name for name in build.settings if name.startswith("NTRU_SET_"))
    set_name = next(sets, "").removeprefix("NTRU_SET_").lower() or None
    is_file = "BOARD_NATIVE_SIM" in build.settings
    file_size = dts.reg(build.tree.label2node["flash0"])[1] if is_file else 0
    name = f"the build in {folder}"
    if (shared := build.partition(SHARED)) and shared.address is None:
        name += ", by offsets in its external flash"
    return Target(partitions, set_name, name, file_size)


def new_seed() -> bytes:
    return records.seed(secrets.token_bytes(records.SECRET_SIZE))


def padded(record: bytes) -> bytes:
    return record + b"\xff" * (-len(record) % WRITE_BLOCK)


def all_padded(parts: Mapping[str, bytes]) -> dict[str, bytes]:
    return {name: padded(record) for name, record in parts.items()}


def check_room(target: Target, parts: Mapping[str, bytes]) -> None:
    """For a node's bare records. The firmware's build has checked an ntru_partition."""
    for name, record in () if target.shared else parts.items():
        if len(record) > target.partitions[name].size // (_KEY_PAGES if name == "keys" else 1):
            raise ValueError(
                f"the set is too large: {LABELS[name]} cannot take {len(record)} bytes"
            )


def _placed(target: Target, parts: Mapping[str, bytes]) -> Mapping[str, bytes]:
    return {"record": padded(records.bundled(parts.values()))} if target.shared else parts


def to_hex(target: Target, parts: Mapping[str, bytes], firmware: Sequence[Path] = ()) -> bytes:
    """With the HEX files `firmware`, if there are any."""
    image, text = IntelHex(), io.StringIO()
    for name, content in _placed(target, parts).items():
        if not 0 < len(content) <= target.partitions[name].size:
            raise ValueError(f"the record for {LABELS[name]} is empty, or larger than that")
        image.frombytes(content, target.partitions[name].address)
    for path in firmware:
        try:
            code = IntelHex(io.StringIO(inputs.text(inputs.read(path, _FILE_MAX))))
            code.start_addr = None
            image.merge(code)
        except IntelHexError as error:
            raise ValueError(f"{path} is not Intel HEX, or overlaps the rest: {error}") from None
    image.write_hex_file(text)
    return text.getvalue().encode()


def to_flash_file(target: Target, parts: Mapping[str, bytes]) -> bytes:
    """For native_sim's --flash. The file is the chip itself, so it may hold a seed."""
    flash = bytearray(b"\xff" * target.simulated)
    seed = {"seed": new_seed()} if "seed" in target.partitions else {}
    for name, content in _placed(target, {**parts, **seed}).items():
        start = target.partitions[name].address
        flash[start : start + len(content)] = content
    return bytes(flash)


def segments(text: bytes) -> list[tuple[int, bytes]]:
    """Each run of bytes in a HEX file, with its address."""
    try:
        image = IntelHex(io.StringIO(inputs.text(text)))
    except IntelHexError as error:
        raise ValueError(f"this is not Intel HEX: {error}") from None
    return [(start, image.gets(start, end - start)) for start, end in image.segments()]
