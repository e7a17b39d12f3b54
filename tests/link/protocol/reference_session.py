# SPDX-License-Identifier: Apache-2.0
"""The sessions of docs/internals/protocol.md in Python, which share nothing with the C code."""

import struct

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from tests.link.protocol.reference import SUITES, decapsulate, encapsulate, gate, hkdf, psk, sha256

SEALED, HELLO, WELCOME, NOTICE, DATA, ACK, KEY, KEY_ACK = range(1, 9)
BATCH, REQUEST, ANSWER, RENEW, RENEWED, RESUMED = range(9, 15)
#: The first record counter of an extended session.
EXTENDED = 1 << 31


def header(kind, gateway, node, counter):
    suite = SUITES[gateway.set][0]
    return struct.pack(">BBBxI4sI", 1, kind, suite, node, sha256(gateway.public), counter)


def record_header(kind, hello_counter, node, counter):
    return struct.pack(">BBHII", 1, kind, hello_counter & 0xFFFF, node, counter)


def gated(secret, body):
    return body + gate(secret, body)


def notice(secret, reason, node, value, cause):
    return gated(secret, struct.pack(">BBBxII", 1, NOTICE, reason, node, value) + cause[-16:])


def _nonce(n):
    return bytes(4) + n.to_bytes(8, "little")


def record(key, head, payload):
    return head + ChaCha20Poly1305(key).encrypt(_nonce(int.from_bytes(head[8:])), payload, head)


def short(long):
    return bytes([2, long[1], long[3], long[11]]) + long[4:8] + long[12:]


def derive(secret, label, data=b"", size=32):
    return hkdf(data, b"zephyr-ntru link v2 " + label, secret, size)


def resume_request(secret, ticket, gateway, node, counter, nonce):
    body = record_header(KEY_ACK, counter, node, 0xFFFFFFFF) + counter.to_bytes(4) + nonce
    return gated(secret, body + derive(ticket, b"binder", body + sha256(gateway.public)[:4], 8))


def resumed_keys(ticket, request, nonce):
    return struct.unpack("32s32s", derive(ticket, b"resume", request[:24] + nonce, 64))


def resume_answer(key, request, nonce, age_ms, memo=b""):
    node, counter = struct.unpack(">4xI4xI", request[:16])
    head = record_header(RESUMED, counter, node, EXTENDED)
    return short(record(key, head, min(age_ms // 4096, 0xFFFF).to_bytes(2) + memo)) + nonce


class Handshake:
    """An observer who has every key, and makes both messages."""

    def __init__(self, gateway, node_key, secret, node, counter):
        self.gateway, self.node_key, self.secret = gateway, node_key, secret
        self.headers = [header(kind, gateway, node, counter) for kind in (HELLO, WELCOME)]
        self.h = self.ck = sha256(f"Noise_pqKKpsk2_{gateway.set}_ChaChaPoly_SHA256".encode())
        for data in (self.headers[0], node_key.public, gateway.public):
            self.mix_hash(data)

    def mix_hash(self, data):
        self.h = sha256(self.h + data)
        return data

    def mix_key(self, data):
        self.ck, self.k = struct.unpack("32s32s", hkdf(data, b"", self.ck, 64))

    def mix_key_and_hash(self, data):
        self.ck, t, self.k = struct.unpack("32s32s32s", hkdf(data, b"", self.ck, 96))
        self.mix_hash(t)

    def encrypt_and_hash(self, data):
        return self.mix_hash(ChaCha20Poly1305(self.k).encrypt(bytes(12), data, self.h))

    def hello(self, ciphertext, ephemeral):
        body = self.headers[0] + self.mix_hash(ciphertext)
        self.mix_key_and_hash(decapsulate(self.gateway, ciphertext))
        body += self.mix_hash(ephemeral.public)
        self.mix_key(ephemeral.public)
        return gated(self.secret, body + self.encrypt_and_hash(b""))

    def welcome(self, ephemeral, random):
        ciphertext, shared = encapsulate(ephemeral, random)
        body = self.headers[1] + self.mix_hash(ciphertext)
        self.mix_key(shared)
        ciphertext, shared = encapsulate(self.node_key, random)
        body += self.encrypt_and_hash(ciphertext)
        self.mix_key_and_hash(shared)
        self.mix_key_and_hash(psk(self.secret))
        return gated(self.secret, body + self.encrypt_and_hash(b""))

    def split(self):
        """The keys of the node's records, and of the gateway's."""
        return struct.unpack("32s32s", hkdf(b"", b"", self.ck, 64))

    def ticket(self):
        return derive(self.ck, b"ticket")


class Renewal(Handshake):
    def __init__(self, gateway, ticket, secret, node, counter):
        self.secret, self.psk = secret, derive(ticket, b"renew")
        self.headers = [header(kind, gateway, node, counter) for kind in (RENEW, RENEWED)]
        self.h = self.ck = sha256(f"Noise_pqNNpsk0_{gateway.set}_ChaChaPoly_SHA256".encode())
        self.mix_hash(self.headers[0])

    def renew(self, ephemeral):
        self.mix_key_and_hash(self.psk)
        body = self.headers[0] + self.mix_hash(ephemeral.public)
        self.mix_key(ephemeral.public)
        return gated(self.secret, body + self.encrypt_and_hash(b""))

    def renewed(self, ephemeral, random):
        ciphertext, shared = encapsulate(ephemeral, random)
        body = self.headers[1] + self.mix_hash(ciphertext)
        self.mix_key(shared)
        return gated(self.secret, body + self.encrypt_and_hash(b""))
