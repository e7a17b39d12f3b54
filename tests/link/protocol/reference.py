# SPDX-License-Identifier: Apache-2.0
"""docs/internals/protocol.md in Python, as a check on both the page and the C code.

It shares nothing with the link. Raw NTRUEncrypt, which has its own known answers, comes in as the
`encrypt` and `decrypt` methods of a key. Streamlined NTRU Prime comes in as its `encapsulate`, and
as another library's decapsulation.
"""

import hashlib
import hmac
import importlib
import itertools
import re
import struct
import zlib
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from tests.support import sntrup_vectors

PAGE = (Path(__file__).parents[3] / "docs" / "internals" / "protocol.md").read_text()

#: The page's table of suites: for each set, its id and the size of its ciphertext.
SUITES = {
    name.lower(): (int(suite), int(size.replace(",", "")))
    for suite, name, size in re.findall(r"\| (\d+) \| (EES\w+|sntrup\d+) \| ([\d,]+) ", PAGE)
}


def sha256(data):
    return hashlib.sha256(data).digest()


def mac(key, data):
    return hmac.digest(key, data, "sha256")


def hkdf(secret, info, salt=None, length=32):
    return HKDF(SHA256(), length, salt, info).derive(secret)


def with_crc(data):
    return data + zlib.crc32(data).to_bytes(4, "little")


def kem_secret(key, seed, ciphertext):
    return sha256(b"zephyr-ntru kem v1" + seed + sha256(key.public) + ciphertext)


def encapsulate(key, random):
    if key.set in sntrup_vectors.SHAPES:
        return key.encapsulate(random)
    seed = random(32)
    ciphertext = key.encrypt(seed, random)
    return ciphertext, kem_secret(key, seed, ciphertext)


def decapsulate(key, ciphertext):
    if key.set in sntrup_vectors.SHAPES:
        peer = importlib.import_module(f"pqcrypto.kem.sntrup_{key.set[-3:]}")
        return peer.decaps(sntrup_vectors.standard_private(key.set, key.private), ciphertext)
    seed = key.decrypt(ciphertext)
    assert len(seed) == 32
    return kem_secret(key, seed, ciphertext)


def _seal_header(key):
    return struct.pack(">4sBB2x4s", b"NTRS", 1, SUITES[key.set][0], sha256(key.public))


def _stream(operation, header, pieces):
    return b"".join(
        operation(i.to_bytes(11) + bytes([i == len(pieces) - 1]), piece, header)
        for i, piece in enumerate(pieces)
    )


def _cut(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)] or [b""]


def seal(key, data, random, pieces=None):
    ciphertext, secret = encapsulate(key, random)
    aead, header = ChaCha20Poly1305(hkdf(secret, b"zephyr-ntru seal v1")), _seal_header(key)
    return header + ciphertext + _stream(aead.encrypt, header, pieces or _cut(data, 1024))


def unseal(key, sealed):
    header, end = sealed[:12], 12 + SUITES[key.set][1]
    assert header == _seal_header(key)
    aead = ChaCha20Poly1305(hkdf(decapsulate(key, sealed[12:end]), b"zephyr-ntru seal v1"))
    return _stream(aead.decrypt, header, _cut(sealed[end:], 1040))


def psk(secret):
    return mac(secret, b"zephyr-ntru link v1 psk")


def gate(secret, data):
    return mac(mac(secret, b"zephyr-ntru link v1 gate"), data)[:16]


def _handshake(key, secret, header, ciphertext, shared):
    """The payload's cipher and associated data."""
    h = ck = sha256(f"Noise_pqNpsk1_{key.set}_ChaChaPoly_SHA256".encode())
    for data in (header, key.public, ciphertext):
        h = sha256(h + data)
    for material in (shared, psk(secret)):
        ck, t, k = _cut(hkdf(material, b"", ck, 96), 32)
        h = sha256(h + t)
    return ChaCha20Poly1305(k), h


def hedged(drawn, secret, header, payload):
    seed = mac(drawn, b"zephyr-ntru link v1 random" + secret + header + payload)
    blocks = (sha256(seed + j.to_bytes(4)) for j in itertools.count())
    return lambda count: b"".join(itertools.islice(blocks, (count + 31) // 32))[:count]


def _message_header(key, node, counter):
    return struct.pack(">BBBxI4sI", 1, 1, SUITES[key.set][0], node, sha256(key.public), counter)


def send(key, node, secret, counter, payload, random):
    header = _message_header(key, node, counter)
    ciphertext, shared = encapsulate(key, hedged(random(32), secret, header, payload))
    aead, h = _handshake(key, secret, header, ciphertext, shared)
    body = header + ciphertext + aead.encrypt(bytes(12), payload, h)
    return body + gate(secret, body)


def receive(key, secret, message):
    """The node, the counter and the payload."""
    header, end = message[:16], 16 + SUITES[key.set][1]
    node, counter = struct.unpack(">4xI4xI", header)
    assert header == _message_header(key, node, counter)
    assert message[-16:] == gate(secret, message[:-16])
    ciphertext = message[16:end]
    aead, h = _handshake(key, secret, header, ciphertext, decapsulate(key, ciphertext))
    return node, counter, aead.decrypt(bytes(12), message[end:-16], h)


def frame(message):
    *inner, final = with_crc(b"NT" + len(message).to_bytes(2) + message).split(b"\0")
    runs = [part[at : at + 254] for part in inner for at in range(0, len(part) + 1, 254)]
    return b"\0" + b"".join(bytes([len(run) + 1]) + run for run in runs + _cut(final, 254)) + b"\0"


def _record(kind, body):
    return with_crc(struct.pack(">4sBB2xI", b"NTRP", 1, kind, len(body)) + body)


def node_record(key, node, secret):
    return _record(1, node.to_bytes(4) + secret + key.public)


def seed_record(seed, generation):
    return _record(2, generation.to_bytes(4) + seed)


def gateway_record(key, secrets):
    entries = b"".join(node.to_bytes(4) + secrets[node] for node in sorted(secrets))
    return _record(3, struct.pack(">HH", len(key.private), len(secrets)) + key.private + entries)
