# SPDX-License-Identifier: Apache-2.0
"""Figures of the RTL as verdicts on their targets."""

from collections.abc import Iterable

#: A figure's name, its value, and the most that it may be.
Target = tuple[str, float, float]


def judge(targets: Iterable[Target]) -> bool:
    met = True
    for name, value, limit in targets:
        print(f"{'met' if value <= limit else 'FAILED'}: {name}: {value:,}, at most {limit:,}")
        met &= value <= limit
    return met
