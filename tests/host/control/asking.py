# SPDX-License-Identifier: Apache-2.0
"""Requests as docs/internals/protocol.md has them, written apart from the gateway's own code."""

import struct
import zlib

TIME, FIRMWARE, COMMAND, TRANSFER, PIECE, INSTALL = range(1, 7)


def request(version=(1, 0, 0), image=bytes(8), board=b"simulated", room=10**6, trial=0, **items):
    report = struct.pack(">BBHI8sIB", *version, 0, image, room, trial) + board
    values = {FIRMWARE: report} | {globals()[name.upper()]: value for name, value in items.items()}
    body = b"".join(struct.pack(">H", kind << 12 | len(it)) + it for kind, it in values.items())
    return struct.pack(">BI", 42, zlib.crc32(report)) + body


def items_of(answer):
    assert answer[0] == 42
    items, rest = {}, answer[1:]
    while rest:
        kind, length = divmod(struct.unpack_from(">H", rest)[0], 4096)
        items[kind], rest = rest[2 : 2 + length], rest[2 + length :]
    return items


def ask(store, responder, node=1, **facts):
    with store.transaction():
        return items_of(responder.answer(node, request(**facts)))
