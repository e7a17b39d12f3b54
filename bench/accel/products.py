# SPDX-License-Identifier: Apache-2.0
"""Products to give the accelerator, and their results by plain arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from random import Random
from typing import NamedTuple

from scripts.sets import table

Q = 2048


class Shape(NamedTuple):
    n: int
    weights: tuple[int, ...]


#: The core's NTRUEncrypt sets.
SETS = {it.name: Shape(it.n, it.weights) for it in table.of_sves(table.read())}


def pairs(values: Sequence[int]) -> list[int]:
    """Two values to a word, low half first."""
    return [low | high << 16 for low, high in zip_longest(values[::2], values[1::2], fillvalue=0)]


def convolve(a: Sequence[int], positions: Sequence[int]) -> list[int]:
    """a times the polynomial with +1 at the first half of `positions`, and -1 at the rest."""
    turned = [[*a[-position:], *a[:-position]] for position in positions]
    half = len(positions) // 2
    return [(sum(terms[:half]) - sum(terms[half:])) % Q for terms in zip(*turned, strict=True)]


@dataclass(frozen=True)
class Product:
    a: Sequence[int]
    #: The positions of b1, or of b1, b2 and b3.
    parts: Sequence[Sequence[int]]
    lift: bool = False

    @property
    def n(self) -> int:
        return len(self.a)

    @property
    def weights(self) -> list[int]:
        return [*(len(part) // 2 for part in self.parts), 0, 0][:3]

    def words(self) -> list[int]:
        return pairs([*(position for part in self.parts for position in part), *self.a])

    def expected(self) -> list[int]:
        """The words of the result."""
        result = convolve(self.a, self.parts[0])
        if len(self.parts) > 1:
            terms = convolve(result, self.parts[1]), convolve(self.a, self.parts[2])
            result = [x + y for x, y in zip(*terms, strict=True)]
        if self.lift:
            result = [x + 3 * y for x, y in zip(self.a, result, strict=True)]
        return pairs([x % Q for x in result])


def sample(random: Random, shape: Shape, lift: bool = False) -> Product:
    parts = [random.sample(range(shape.n), 2 * weight) for weight in shape.weights if weight]
    return Product(random.choices(range(Q), k=shape.n), parts, lift)
