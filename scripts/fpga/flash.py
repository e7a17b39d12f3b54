# SPDX-License-Identifier: Apache-2.0
"""What goes where in the serial flash, and two ways to put it there."""

import struct
import subprocess
import zlib
from pathlib import Path
from typing import NamedTuple

from ntru import inputs, secretfiles
from ntru.builds import Build
from ntru.fleet import images
from scripts.env import debian
from scripts.fpga import layout

LOADER = ("openFPGALoader", "--board", "ulx3s")
#: Memory, since a node's records hold its seed.
SCRATCH = Path("/dev/shm")
ERASED = b"\xff"
BITSTREAM_MARK = b"\xff\xff\xbd\xb3"


class Piece(NamedTuple):
    offset: int
    data: bytes
    #: For the loader, which checks a bitstream against the chip.
    kind: str = "raw"


def image(build: Path) -> Piece:
    """The program that west built there, as the boot ROM takes it."""
    found = Build(build)
    if f"BOARD_{layout.NAME.upper()}" not in found.settings:
        raise ValueError(f"{build} was not built for {layout.NAME}")
    code = inputs.read(found.folder / "zephyr" / "zephyr.bin", layout.RAM_SIZE)
    code += bytes(-len(code) % 4)
    return Piece(layout.IMAGE_OFFSET, struct.pack("<II", len(code), zlib.crc32(code)) + code)


def records(file: Path) -> Piece:
    """The HEX file of `ntru flash`, as a whole partition: nothing of an earlier node may stay."""
    segments = images.segments(inputs.read(file, layout.FLASH_SIZE))
    fits = len(segments) == 1 and len(segments[0][1]) <= layout.PARTITION_SIZE
    if not fits or segments[0][0] != layout.PARTITION_OFFSET:
        raise ValueError(
            f"{file} is not just a node's records for {layout.NAME}. Provision with --build, and "
            "give ntru flash no --firmware"
        )
    return Piece(layout.PARTITION_OFFSET, segments[0][1].ljust(layout.PARTITION_SIZE, ERASED))


def bitstream(file: Path) -> Piece:
    data = inputs.read(file, layout.IMAGE_OFFSET)
    if BITSTREAM_MARK not in data[:1024]:
        raise ValueError(f"{file} is not a bitstream for an ECP5")
    return Piece(0, data, "bit")


def piece(path: Path) -> Piece:
    if path.is_dir():
        return image(path)
    return bitstream(path) if path.suffix == ".bit" else records(path)


def to_board(each: Piece) -> None:
    debian.require("openfpgaloader")
    with secretfiles.briefly(SCRATCH, each.data) as path:
        options = [
            "--write-flash",
            "--verify",
            "--file-type",
            each.kind,
            "--offset",
            str(each.offset),
        ]
        if code := subprocess.run([*LOADER, *options, path], check=False).returncode:
            raise ValueError(f"{LOADER[0]} ended with {code}")


def check_file(file: Path) -> None:
    if file.stat().st_size != layout.FLASH_SIZE:
        raise ValueError(f"{file} is not a flash that ./run fpga flash --file made")


def to_file(each: Piece, file: Path) -> None:
    """`file` is the simulator's chip. A new one starts erased."""
    if not file.exists():
        file.touch(0o600)
        file.write_bytes(ERASED * layout.FLASH_SIZE)
    check_file(file)
    with file.open("r+b") as chip:
        chip.seek(each.offset)
        chip.write(each.data)
