# SPDX-License-Identifier: Apache-2.0
"""Answers the questions that a Zephyr gateway prints. docs/reference/zephyr-gateway.md has them."""

import base64
import hmac
import re
import zlib
from collections.abc import Sequence

from ntru import console, keys
from ntru.gateway.control import wire
from ntru.gateway.control.responder import Responder
from ntru.gateway.store import Store

#: Its CRC; and its text, of a kind, a node, a nonce, the gateway's keys and some bytes.
_QUESTION = re.compile(
    r"ask 0x([0-9a-f]{8}) ((\w+) ([0-9]{1,10}) [0-9a-f]{16} ([0-9a-f,]*) ((?:[0-9a-f]{2})*)\.)"
)
_LABEL = b"zephyr-ntru bridge 1"
_TAG_SIZE = 16
#: With the time beside it, this fits the buffer of a gateway with the smallest keys.
_PIECE_MAX = 512
_NONE = b"answer none\r"


def _derive(key: keys.Key) -> bytes:
    """HKDF-SHA-256, with no salt."""
    return hmac.digest(hmac.digest(bytes(32), key.blob, "sha256"), _LABEL + b"\1", "sha256")


class Relay:
    """Without one of the gateway's private keys, it can only note what the nodes report."""

    def __init__(self, store: Store, responder: Responder, held: Sequence[keys.Key]) -> None:
        self._store, self._responder = store, responder
        self._keys = {key.fingerprint[:8]: _derive(key) for key in held}
        self._has_warned = False

    def greeting(self) -> bytes:
        """A gateway waits for answers only once it has had one."""
        return b"\r" + _NONE if self._keys else b""

    def mail(self, node: int) -> bytes:
        """What goes before the confirmation of a reading."""
        if not self._responder.has_mail(node):
            return b""
        if not self._keys:
            self._warn("commands or updates wait, which the gateway takes only with --key")
            return b""
        return f"mail {node}\r".encode()

    def _warn(self, text: str) -> None:
        if not self._has_warned:
            console.warn(text)
        self._has_warned = True

    def take(self, line: str) -> bytes | None:
        """What to send once the transaction has ended. None if `line` is no question."""
        if (found := _QUESTION.search(line)) is None:
            return None
        crc, text, kind, number, key_ids, digits = found.groups()
        if zlib.crc32(text.encode()) != int(crc, 16):
            self._store.count_rejects({"damaged_line": 1})
            return b""
        node, data = int(number), bytes.fromhex(digits)
        self._store.meet(node)
        key_id = next((each for each in key_ids.split(",") if each in self._keys), None)
        if key_id is None:
            self._overhear(kind, node, data)
            return _NONE
        if (answer := self._answer(kind, node, data)) is None:
            return _NONE
        tag = hmac.digest(self._keys[key_id], text.encode() + answer, "sha256")[:_TAG_SIZE]
        return b"answer " + base64.b64encode(bytes.fromhex(key_id) + tag + answer) + b"\r"

    def _overhear(self, kind: str, node: int, data: bytes) -> None:
        if self._keys:
            self._warn("--key holds none of the gateway's keys, so commands and updates wait")
        try:
            if kind == "request":
                self._responder.note(node, wire.parse(data))
        except ValueError:
            self._store.count_rejects({"malformed": 1})

    def _answer(self, kind: str, node: int, data: bytes) -> bytes | None:
        if kind == "request":
            return self._responder.answer(node, data, _PIECE_MAX)
        if kind != "command":
            return None
        if len(data) == 4:
            self._responder.plain_done(node, int.from_bytes(data, "big"))
        command = self._responder.plain_command(node)
        return None if command is None else command[0].to_bytes(4, "big") + command[1]
