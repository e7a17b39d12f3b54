# SPDX-License-Identifier: Apache-2.0
"""Fresh keys, and the provisioning records of <ntru/provision.h>, as bytes."""

import errno
import os
from collections.abc import Callable, Iterable, Mapping

from ntru import keys
from ntru.native import core

MAGIC = b"NTRP"
SECRET_SIZE = 32
#: A record's kind, where its body starts, and what follows the body.
NODE, SEED, GATEWAY, NODE_KEY, SENT_KEY, GATEWAY_KEY, ENROLMENT, IMAGE = range(1, 9)
BODY_AT, CRC_SIZE = 12, 4

#: For each kind: its name, that of the number that starts its body, and where its key is.
_KINDS = {
    NODE: ("node record", "node", 4 + SECRET_SIZE),
    SEED: ("seed record", "generation", None),
    GATEWAY: ("gateway record", None, 4),
    NODE_KEY: ("node key record", "node", 4),
    SENT_KEY: ("gateway public key record", "number", 4),
    GATEWAY_KEY: ("gateway key record", "number", 4),
    ENROLMENT: ("enrolment record", "node", 4 + SECRET_SIZE),
}
_RECORD_MAX = 0x7FFF


def private_key(set_name: str, random: Callable[[int], bytes] = os.urandom) -> bytes:
    """A fresh private key of this parameter set."""
    return keys.generate(set_name, random).blob


def _secret(secret: bytes) -> bytes:
    if len(secret) != SECRET_SIZE:
        raise ValueError(f"a secret has {SECRET_SIZE} bytes, not {len(secret)}")
    return secret


def imported(key: bytes) -> core.CData:
    """Validate a private key. The result points into `key`."""
    context, imported = core.Context(), core.struct("ntru_private_key")
    result = core.lib.ntru_private_key_import(context.pointer, imported, key, len(key))
    context.check(result, "import the gateway's private key")
    return imported


def _written(kind: str, *arguments: object) -> bytes:
    write = getattr(core.lib, f"ntru_provision_{kind}_write")
    return core.written(write, *arguments, size=_RECORD_MAX, action=f"write a {kind} record")


def node(node_id: int, secret: bytes, gateway_key: bytes) -> bytes:
    """A node's record. It takes only the public half of the private `gateway_key`."""
    key = imported(gateway_key)
    members = {"node": core.uint32(node_id, "node id"), "secret": _secret(secret)}
    return _written("node", core.struct("ntru_link_identity", **members, gateway=key.public_key))


def seed(secret: bytes, generation: int = 0) -> bytes:
    """The seed record of a node that has no random generator."""
    members = {"generation": core.uint32(generation, "generation"), "seed": _secret(secret)}
    return _written("seed", core.struct("ntru_provision_seed", **members))


def gateway(key: bytes, secrets: Mapping[int, bytes]) -> bytes:
    """A gateway's record: its private key, and the enrolment secret of each node."""
    imported(key)
    entries = [
        {"node": core.uint32(each, "node id"), "secret": core.ffi.from_buffer(_secret(secret))}
        for each, secret in sorted(secrets.items())
    ]
    array = core.ffi.new("struct ntru_provision_entry[]", entries)
    return _written("gateway", key, len(key), array, len(entries))


def read_gateway(data: bytes) -> tuple[keys.Key, dict[int, bytes]]:
    """What gateway() was given."""
    if describe(data)["kind"] != _KINDS[GATEWAY][0]:
        raise ValueError("this is not a gateway's record")
    body = body_of(data)
    first = 4 + int.from_bytes(body[:2], "big")
    entries = [body[at : at + 4 + SECRET_SIZE] for at in range(first, len(body), 4 + SECRET_SIZE)]
    return keys.load(body[4:first]), {int.from_bytes(it[:4], "big"): it[4:] for it in entries}


def body_of(data: bytes) -> bytes:
    """Of a record that describe() has accepted."""
    return data[BODY_AT : BODY_AT + int.from_bytes(data[BODY_AT - 4 : BODY_AT], "big")]


def trimmed(data: bytes) -> bytes:
    """The record that `data` starts with, and no padding."""
    return data[: BODY_AT + len(body_of(data)) + CRC_SIZE]


def enveloped(kind: int, body: bytes) -> bytes:
    out = bytearray(bytes(BODY_AT) + body + bytes(CRC_SIZE))
    core.lib.ntru_record_close(core.ffi.from_buffer(out), kind, len(body))
    return bytes(out)


def bundled(parts: Iterable[bytes]) -> bytes:
    """A node's records as one, for the start of its ntru_partition."""
    return enveloped(IMAGE, b"".join(map(trimmed, parts)))


def unbundled(image: bytes) -> list[bytes]:
    """Of an image that describe() has accepted."""
    found, rest = [], body_of(image)
    while rest:
        found.append(trimmed(rest))
        rest = rest[len(found[-1]) :]
    return found


def describe(data: bytes) -> dict[str, object]:
    """Check the record that `data` starts with, and tell all but its secrets."""
    kind = data[5] if len(data) > 5 else 0
    length = core.lib.ntru_record_open(data, len(data), kind, 4)
    if length == -errno.ENOENT:
        raise ValueError("this is not a provisioning record")
    if length < 0 and length != -errno.ENOTSUP:
        raise ValueError("the record is damaged or cut short")
    if length >= 0 and kind == IMAGE:
        return {"kind": "node image", "records": len(unbundled(data))}
    if length < 0 or kind not in _KINDS:
        raise ValueError("the record needs a later version of ntru")
    name, number, key_at = _KINDS[kind]
    body = body_of(data)
    facts: dict[str, object] = {"kind": name}
    if number:
        facts[number] = int.from_bytes(body[:4], "big")
    else:
        facts["nodes"] = int.from_bytes(body[2:4], "big")
        body = body[: 4 + int.from_bytes(body[:2], "big")]
    if key_at:
        key = keys.load(body[key_at:])
        facts |= {"set": key.set.name, "fingerprint": key.fingerprint}
    return facts
