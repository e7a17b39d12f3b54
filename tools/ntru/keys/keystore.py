# SPDX-License-Identifier: Apache-2.0
"""What a factory needs for sessions: images of the key store of <ntru/keys.h>, and shell lines."""

import base64
import re
from collections.abc import Mapping
from pathlib import Path

from ntru import keys
from ntru.keys import keyfiles, records
from ntru.native import core

#: The gateway sample's store: a page for each node, and for each of three keys.
GATEWAY_NODES = 64
_GATEWAY_PAGE = 4096
_GATEWAY_PAGES = GATEWAY_NODES + 3
_NODE_STORE = 3 * 2048


def _record(kind: int, number: int, content: bytes) -> bytes:
    return records.enveloped(kind, core.uint32(number, "node id").to_bytes(4, "big") + content)


def read_public_key(path: Path) -> keys.Key:
    """The key in a key file or a saved answer of `ntru key show`."""
    try:
        return keyfiles.read(path).public()
    except ValueError as error:
        problem = f"{path} does not hold a whole public key, as `ntru key show` prints it"
        raise ValueError(problem) from error


def node_record(node: int, secret: bytes, gateway_public_key: bytes) -> bytes:
    """As records.node(), for a gateway whose private key is not at hand."""
    return _record(records.NODE, node, secret + gateway_public_key)


def node_key_record(node: int, private_key: bytes) -> bytes:
    return _record(records.NODE_KEY, node, private_key)


def node_image(key_record: bytes) -> bytes:
    """It covers the whole partition, and so any gateway key that the node has been sent."""
    return key_record.ljust(_NODE_STORE, b"\xff")


def gateway_image(private_key: bytes, nodes: Mapping[int, tuple[bytes, bytes]]) -> bytes:
    """`nodes` has each node's secret and public key. The image covers the whole partition."""
    if len(nodes) > GATEWAY_NODES:
        raise ValueError(f"a gateway with sessions takes {GATEWAY_NODES} nodes, not {len(nodes)}")
    pages = [_record(records.GATEWAY_KEY, 1, private_key)]
    pages += [
        _record(records.ENROLMENT, node, secret + key) for node, (secret, key) in nodes.items()
    ]
    image = b"".join(page.ljust(_GATEWAY_PAGE, b"\xff") for page in pages)
    return image.ljust(_GATEWAY_PAGES * _GATEWAY_PAGE, b"\xff")


def read_gateway_image(image: bytes) -> dict[bytes, bytes]:
    """The public key of each node in it, by the node's secret."""
    known = {}
    for page in (image[at : at + _GATEWAY_PAGE] for at in range(0, len(image), _GATEWAY_PAGE)):
        if page.startswith(records.MAGIC) and records.describe(page)["kind"] == "enrolment record":
            content = records.body_of(page)[4:]
            known[content[: records.SECRET_SIZE]] = content[records.SECRET_SIZE :]
    return known


def read_enrol_line(line: bytes) -> dict[bytes, bytes]:
    """The same for what enrol_line() made. Empty unless it has a public key."""
    found = re.search(rb"enrol +\w+ +([0-9a-fA-F]{64}) +(\S+)", line)
    return {bytes.fromhex(found[1].decode()): base64.b64decode(found[2])} if found else {}


def enrol_line(node: int, secret: bytes, public_key: bytes | None) -> bytes:
    """For the gateway's shell. Without a key, the line ends where the node's own is to follow."""
    start = f"ntru node enrol {node} {secret.hex()} ".encode()
    return start if public_key is None else start + base64.b64encode(public_key) + b"\n"
