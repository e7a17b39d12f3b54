# SPDX-License-Identifier: Apache-2.0
"""SVES-3 encryption written plainly, so that tests can build ciphertexts with one thing wrong."""

import hashlib
import itertools
from dataclasses import dataclass


@dataclass(frozen=True)
class Set:
    n: int
    weights: tuple
    dg: int
    dm0: int
    salt_size: int
    key_prefix: int
    index_bits: int
    hash: str
    oid: str

    @property
    def message_size(self):
        return 3 * (self.n - 1) // 16 - self.salt_size - 1


SETS = {
    "ees401ep1": Set(401, (113,), 133, 113, 14, 14, 11, "sha1", "000204"),
    "ees449ep1": Set(449, (134,), 149, 134, 16, 16, 9, "sha1", "000303"),
    "ees677ep1": Set(677, (157,), 225, 157, 24, 24, 11, "sha256", "000503"),
    "ees1087ep2": Set(1087, (120,), 362, 120, 32, 32, 13, "sha256", "000603"),
    "ees541ep1": Set(541, (49,), 180, 49, 14, 14, 12, "sha1", "000205"),
    "ees613ep1": Set(613, (55,), 204, 55, 16, 16, 11, "sha1", "000304"),
    "ees887ep1": Set(887, (81,), 295, 81, 24, 24, 10, "sha256", "000504"),
    "ees1171ep1": Set(1171, (106,), 390, 106, 32, 32, 12, "sha256", "000604"),
    "ees659ep1": Set(659, (38,), 219, 38, 14, 14, 11, "sha1", "000206"),
    "ees761ep1": Set(761, (42,), 253, 42, 16, 16, 12, "sha1", "000305"),
    "ees1087ep1": Set(1087, (63,), 362, 63, 24, 24, 13, "sha256", "000505"),
    "ees1499ep1": Set(1499, (79,), 499, 79, 32, 32, 13, "sha256", "000605"),
    "ees401ep2": Set(401, (8, 8, 6), 133, 101, 14, 14, 11, "sha1", "000210"),
    "ees443ep1": Set(443, (9, 8, 5), 148, 115, 32, 16, 9, "sha256", "000311"),
    "ees587ep1": Set(587, (10, 10, 8), 196, 157, 32, 24, 11, "sha256", "000511"),
    "ees743ep1": Set(743, (11, 11, 15), 247, 204, 32, 32, 13, "sha256", "000610"),
}


def pack(values, width):
    bits = "".join(f"{value:0{width}b}" for value in values)
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8, "big")


def unpack(data, width, count):
    bits = "".join(f"{byte:08b}" for byte in data).ljust(width * count, "0")
    return [int(bits[i * width : (i + 1) * width], 2) for i in range(count)]


def stream(set_, seed):
    z = hashlib.new(set_.hash, seed).digest()
    for counter in itertools.count():
        yield from hashlib.new(set_.hash, z + counter.to_bytes(4, "big")).digest()


def draw(set_, seed, lengths):
    bits = (bit for byte in stream(set_, seed) for bit in f"{byte:08b}")
    limit = 2**set_.index_bits // set_.n * set_.n
    lists = []
    for length in lengths:
        lists.append([])
        while len(lists[-1]) < length:
            number = int("".join(itertools.islice(bits, set_.index_bits)), 2)
            if number < limit and number % set_.n not in lists[-1]:
                lists[-1].append(number % set_.n)
    return lists


def convolve(a, positions):
    half = len(positions) // 2
    plus, minus = ([a[-i:] + a[:-i] for i in part] for part in (positions[:half], positions[half:]))
    columns = zip(zip(*plus, strict=True), zip(*minus, strict=True), strict=True)
    return [(sum(added) - sum(taken)) % 2048 for added, taken in columns]


def product(a, lists):
    if len(lists) == 1:
        return convolve(a, lists[0])
    terms = zip(convolve(convolve(a, lists[0]), lists[1]), convolve(a, lists[2]), strict=True)
    return [(x + y) % 2048 for x, y in terms]


def mask(set_, element):
    usable = (byte for byte in stream(set_, pack([x % 4 for x in element], 2)) if byte < 243)
    return list(itertools.islice((byte // 3**k % 3 for byte in usable for k in range(5)), set_.n))


def to_trits(set_, formatted):
    values = unpack(formatted, 3, (set_.n + 1) // 2)
    return [trit for value in values for trit in divmod(value, 3)][: set_.n]


def encrypt(set_, public, message, salt, trits=None):
    """The ciphertext, and the count of the rarest trit in m'. `trits` replaces the message's."""
    element = public[5:]
    seed = bytes.fromhex(set_.oid) + message + salt + element[: set_.key_prefix]
    blinded = product(unpack(element, 11, set_.n), draw(set_, seed, [2 * d for d in set_.weights]))
    trits = trits or to_trits(set_, salt + bytes([len(message)]) + message)
    masked = [(t + m) % 3 for t, m in zip(trits, mask(set_, blinded), strict=True)]
    e = [(x + (0, 1, -1)[t]) % 2048 for x, t in zip(blinded, masked, strict=True)]
    return pack(e, 11), min(masked.count(trit) for trit in range(3))
