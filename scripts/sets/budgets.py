# SPDX-License-Identifier: Apache-2.0
"""How much of a hash stream each sampler must scan so that it runs short at most once in 2^128."""

import functools
from math import comb

from scripts.sets.table import DIGEST_SIZES, Sves

CHANCE = 2.0**-128


def candidates(n: int, bits: int, lists: list[int]) -> int:
    """The number of `bits`-bit candidates that fill lists of these lengths with distinct values."""
    below_limit = (2**bits - 2**bits % n) / 2**bits
    accept = [below_limit * (n - taken) / n for length in lists for taken in range(length)]
    unfinished = [1.0] + [0.0] * (len(accept) - 1)  # by the number accepted so far
    count = 0
    while sum(unfinished) > CHANCE:
        moved = [chance * p for chance, p in zip(unfinished, accept, strict=True)]
        stayed = [chance * (1 - p) for chance, p in zip(unfinished, accept, strict=True)]
        unfinished = [a + b for a, b in zip(stayed, [0.0, *moved[:-1]], strict=True)]
        count += 1
    return count


def mask_bytes(n: int) -> int:
    """The number of bytes among which enough are below 243 to give n trits."""
    needed = count = -(-n // 5)
    while (
        sum(comb(count, k) * 243**k * 13 ** (count - k) for k in range(needed)) << 128 > 256**count
    ):
        count += 1
    return count


@functools.cache
def digests(of: Sves) -> tuple[int, ...]:
    """For F or r, for g, and for the mask."""
    for_r = candidates(of.n, of.c, [2 * d for d in of.weights])
    for_g = candidates(of.n, of.c, [2 * of.dg + 1])
    bits = (for_r * of.c, for_g * of.c, 8 * mask_bytes(of.n))
    return tuple(-(-each // (8 * DIGEST_SIZES[of.hash])) for each in bits)
