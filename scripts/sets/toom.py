# SPDX-License-Identifier: Apache-2.0
"""The matrices of subsys/ntru/sntrup/toom.h."""

from collections.abc import Iterable, Iterator

POINTS = range(1, 17)
INPUTS = 8


def lagrange(y: int, q: int) -> list[int]:
    """The polynomial in z that is 1 at y^2, and 0 at the other points' squares."""
    found = [1]
    for other in POINTS:
        if other != y:
            scale = pow(y * y - other * other, -1, q)
            shifted = zip([0, *found], [*found, 0], strict=True)
            found = [(up - other * other * same) * scale % q for up, same in shifted]
    return found


def matrices(q: int) -> Iterator[tuple[str, Iterable[Iterable[int]]]]:
    """By their place in the struct. Each reduction multiplies by R = -2^-32."""
    over_r = -(2**32)
    for odd in (0, 1):
        rows = [[y ** (2 * k + odd) * over_r for k in range(INPUTS)] for y in POINTS]
        yield f"evaluate[{odd}]", rows
    # The small products, the interpolation and the fold reduce. A sum of two values is twice the
    # even part, and their difference is 2y times the odd part.
    for half, points in enumerate((POINTS[:INPUTS], POINTS[INPUTS:])):
        for odd in (0, 1):
            columns = [
                [c * over_r**3 * pow(2 * y**odd, -1, q) for c in lagrange(y, q)] for y in points
            ]
            yield f"interpolate[{half}][{odd}]", zip(*columns, strict=True)


def members(q: int) -> Iterator[str]:
    """The lines of the struct's initialiser, with centred values."""
    for member, rows in matrices(q):
        yield f"\t.{member}.at = {{"
        for row in rows:
            yield f"\t\t{{{', '.join(f'{(x + q // 2) % q - q // 2:5}' for x in row)}}},"
        yield "\t},"
