# SPDX-License-Identifier: Apache-2.0
"""The host's end of the login in docs/reference/zephyr-gateway.md, as bytes."""

import hashlib
import hmac

from ntru import keys
from ntru.native import core

VERSION = "1"

_LABEL = b"zephyr-ntru console 1"
_KEY_SIZE, _TAG_SIZE = 32, 16


def _hkdf(salt: bytes, secret: bytes, info: bytes, count: int) -> list[bytes]:
    key, blocks = hmac.digest(salt, secret, "sha256"), [b""]
    for number in range(1, count + 1):
        blocks.append(hmac.digest(key, blocks[-1] + info + bytes([number]), "sha256"))
    return blocks[1:]


class Cipher:
    """Noise's CipherState, with ChaChaPoly."""

    def __init__(self, key: bytes) -> None:
        self._key, self._count = key, 0

    def _apply(self, function: str, associated: bytes, data: bytes, length: int) -> bytes:
        nonce = bytes(4) + self._count.to_bytes(8, "little")
        self._count += 1
        out = core.buffer(len(data) + _TAG_SIZE)
        call = getattr(core.lib, function)
        if length < 0 or call(self._key, nonce, associated, len(associated), data, length, out):
            raise ValueError("the message is not authentic")
        return core.read(out, len(out))

    def encrypt(self, data: bytes) -> bytes:
        return self._apply("ntru_aead_encrypt", b"", data, len(data))

    def decrypt(self, data: bytes, associated: bytes = b"") -> bytes:
        length = len(data) - _TAG_SIZE
        return self._apply("ntru_aead_decrypt", associated, data, length)[:length]


def accept(welcome: bytes, visitor: keys.Key, credential: keys.Key | None) -> tuple[Cipher, Cipher]:
    """Read the one message of pqNpsk1. Returns the ciphers of commands and of answers.

    Without a `credential` the button vouched. Raises ValueError.
    """
    psk = _hkdf(bytes(32), credential.blob, _LABEL, 1)[0] if credential else bytes(32)
    size = visitor.set.ciphertext_size
    if len(welcome) != size + 2 * _KEY_SIZE + _TAG_SIZE:
        raise ValueError("the message has the wrong length")
    context, secret = core.Context(), core.buffer(_KEY_SIZE)
    if core.lib.ntru_kem_decapsulate(context.pointer, visitor.struct, welcome, size, secret):
        raise ValueError("the message is not authentic")

    name = f"Noise_pqNpsk1_{visitor.set.name}_ChaChaPoly_SHA256"
    chain = transcript = hashlib.sha256(name.encode()).digest()
    for public in (_LABEL, visitor.public().blob, welcome[:size]):
        transcript = hashlib.sha256(transcript + public).digest()
    for mixed in (core.read(secret, _KEY_SIZE), psk):
        chain, extra, key = _hkdf(chain, mixed, b"", 3)
        transcript = hashlib.sha256(transcript + extra).digest()
    both = Cipher(key).decrypt(welcome[size:], transcript)
    return Cipher(both[:_KEY_SIZE]), Cipher(both[_KEY_SIZE:])
