# SPDX-License-Identifier: Apache-2.0
"""A node's requests and the items of an answer, as docs/internals/protocol.md lays them out."""

import struct
import zlib
from enum import IntEnum
from typing import NamedTuple

from ntru.gateway.control.queries import Firmware

#: Every piece of an image but the last has a multiple of this size.
ALIGNMENT = 32
HASH_SIZE = 8

_HEAD = struct.Struct(">BI")
_REPORT = struct.Struct(f">BBHI{HASH_SIZE}sIB")
_RESULT = struct.Struct(">IBB")
_TRANSFER = struct.Struct(">IIHB")
_STAMP_SIZE = 4
_LENGTH_BITS = 12


class Kind(IntEnum):
    TIME = 1
    FIRMWARE = 2
    COMMAND = 3
    TRANSFER = 4
    PIECE = 5
    INSTALL = 6


class Phase(IntEnum):
    RECEIVING = 1
    INSTALLED = 2
    UNFIT = 3
    FLASH_FAILED = 4
    DAMAGED = 5


class Result(NamedTuple):
    token: int
    outcome: int
    errno: int


class Transfer(NamedTuple):
    token: int
    offset: int
    #: The size of the piece that it wants; 0 for none just now.
    wanted: int
    phase: int


class Request(NamedTuple):
    serial: int
    digest: int
    #: Set if it asks for the time.
    stamp: bytes | None
    firmware: Firmware | None
    result: Result | None
    transfer: Transfer | None


def version_text(major: int, minor: int, revision: int, build: int) -> str:
    return f"{major}.{minor}.{revision}" + (f"+{build}" if build else "")


def version_numbers(text: str) -> tuple[int, ...]:
    """Those that MCUboot compares."""
    return tuple(map(int, text.partition("+")[0].split(".")))


def board_text(data: bytes) -> str:
    """Printable, whatever a node sends."""
    return data.decode("latin-1").encode("unicode_escape").decode()


def _firmware(report: bytes) -> Firmware:
    *version, image, room, flags = _REPORT.unpack_from(report)
    board = board_text(report[_REPORT.size :])
    return Firmware(board, version_text(*version), image, bool(flags & 1), room, zlib.crc32(report))


def parse(data: bytes) -> Request:
    """Raises ValueError. Items of other kinds, and bytes added to known ones, are passed over."""
    items, at = {}, _HEAD.size
    while at < len(data):
        kind, length = divmod(int.from_bytes(data[at : at + 2], "big"), 1 << _LENGTH_BITS)
        items[kind] = data[at + 2 : at + 2 + length]
        at += 2 + length
    if at != len(data) or len(items.get(Kind.TIME, bytes(_STAMP_SIZE))) != _STAMP_SIZE:
        raise ValueError("the request is cut short")
    report, result, transfer = map(items.get, (Kind.FIRMWARE, Kind.COMMAND, Kind.TRANSFER))
    serial, digest = _HEAD.unpack_from(data)
    try:
        return Request(
            serial,
            digest,
            items.get(Kind.TIME),
            None if report is None else _firmware(report),
            None if result is None else Result(*_RESULT.unpack_from(result)),
            None if transfer is None else Transfer(*_TRANSFER.unpack_from(transfer)),
        )
    except struct.error:
        raise ValueError("an item of the request is too short") from None


def item(kind: Kind, *numbers: int, data: bytes = b"") -> bytes:
    """Its value is some numbers of four bytes, and then `data`."""
    value = struct.pack(f">{len(numbers)}I", *numbers) + data
    return (kind << _LENGTH_BITS | len(value)).to_bytes(2, "big") + value


def time_item(stamp: bytes, era: int, steady: float, wall: float) -> bytes:
    clocks = struct.pack(">Iqq", era, round(steady * 1000), round(wall * 1000))
    return item(Kind.TIME, data=stamp + clocks)
