# SPDX-License-Identifier: Apache-2.0
"""Writes subsys/ntru/sntrup/toom_tables.c: `python -m tests.core.sntrup.make_toom_tables`."""

from bench.sntrup import plain
from ntru.native import cbuild

PATH = cbuild.CORE / "sntrup/toom_tables.c"
POINTS = range(1, 17)
INPUTS = 8

HEAD = """\
/* SPDX-License-Identifier: Apache-2.0 */

/* The matrices of toom.h, as tests/core/sntrup/make_toom_tables.py writes them. */

#include <ntru/sntrup_work.h>

#if defined(CONFIG_NTRU_NEEDS_SNTRUP) && defined(NTRU_SNTRUP_TOOM_)

#include "sntrup/toom.h"

/* clang-format off */
"""


def lagrange(y, q):
    """The polynomial in z that is 1 at y^2, and 0 at the other points' squares."""
    found = [1]
    for other in POINTS:
        if other != y:
            scale = pow(y * y - other * other, -1, q)
            shifted = zip([0, *found], [*found, 0], strict=True)
            found = [(up - other * other * same) * scale % q for up, same in shifted]
    return found


def matrices(q):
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


def source():
    lines = [HEAD]
    for name, shape in plain.SETS.items():
        lines.append(f"#ifdef CONFIG_NTRU_WITH_{name.upper()}")
        lines.append(f"const struct toom_tables ntru_sntrup_toom{shape.p} = {{")
        for member, rows in matrices(shape.q):
            lines.append(f"\t.{member}.at = {{")
            for row in rows:
                lines.append(f"\t\t{{{', '.join(f'{plain.centre(x, shape.q):5}' for x in row)}}},")
            lines.append("\t},")
        lines += ["};", "#endif", ""]
    return "\n".join([*lines, "/* clang-format on */", "", "#endif", ""])


if __name__ == "__main__":
    PATH.write_text(source())
