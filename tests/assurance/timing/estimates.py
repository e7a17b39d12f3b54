# SPDX-License-Identifier: Apache-2.0
"""Prints the table of parameter sets in docs/reference/security.md.

PYTHONPATH=.:tools python -m tests.assurance.timing.estimates

Core-SVP is 0.292 beta, or 0.265 beta against a quantum computer, for the beta of block_size().
Albrecht et al., "Estimate all the {LWE, NTRU} schemes!" (2018), give 93 / 85 for N = 443 and
175 / 159 for N = 743, with the same q and ordinary ternary keys. A set has a dagger if under a
quarter of F's coefficients are nonzero. The chance of a failure takes each coefficient as Gaussian,
and is "never" where the coefficients cannot reach q / 2.
"""

from bisect import bisect_left
from math import comb, e, erfc, log, log2, pi, sqrt

from tests.core.sves import plain

Q = 2048


def square_norm(set_):
    """Of F or r. In product form it is an average."""
    first, *others = (2 * d for d in set_.weights)
    return first * others[0] + others[1] if others else first


def block_size(set_):
    """The least at which BKZ finds (F, g) by the primal attack, with F scaled to the size of g."""
    n = set_.n
    deviation = sqrt((2 * set_.dg + 1) / n)
    scale = deviation / sqrt(square_norm(set_) / n)

    def works(beta, equations):
        log_delta = log((pi * beta) ** (1 / beta) * beta / (2 * pi * e)) / (2 * (beta - 1))
        dimension = n + equations
        log_volume = equations * log(Q) + n * log(scale)
        reach = (2 * beta - dimension) * log_delta + log_volume / dimension
        return dimension > beta and log(deviation * sqrt(beta)) <= reach

    return bisect_left(range(n), True, 50, key=lambda b: any(works(b, m) for m in range(1, n + 1)))


def retry(set_):
    """The chance that one of the three values occurs fewer than dm0 times in n uniform trits."""
    n, least = set_.n, set_.dm0
    one = sum(comb(n, a) * 2 ** (n - a) for a in range(least))
    if 3 * one << 128 < 3**n:
        return 3 * one / 3**n
    two = sum(comb(n, a) * comb(n - a, b) for a in range(least) for b in range(least))
    return 3 * (one - two) / 3**n


def failure(set_):
    """The chance that a coefficient of 3(r*g + F*m') + m' wraps, taking each to be Gaussian."""
    if len(set_.weights) == 1 and 12 * set_.weights[0] + 1 < Q // 2:
        return 0
    deviation = 3 * sqrt(square_norm(set_) * ((2 * set_.dg + 1) / set_.n + 2 / 3))
    return set_.n * erfc((Q / 2 - 1) / (deviation * sqrt(2)))


def chance(p):
    if p > 1e-4:
        return f"{100 * p:.2g} %"
    return "never" if p == 0 else f"2^{round(log2(p))}"


def rows():
    for name, set_ in sorted(plain.SETS.items(), key=lambda item: (item[1].n, item[0])):
        beta, retries = block_size(set_), retry(set_)
        sparse = " †" if square_norm(set_) < set_.n / 4 else ""
        cells = (
            name.upper(),
            set_.hash.upper().replace("SHA", "SHA-"),
            8 * set_.key_prefix,
            f"{0.292 * beta:.0f} / {0.265 * beta:.0f}{sparse}",
            chance(retries) if retries > 2**-128 else "below 2^-128",
            chance(failure(set_)),
        )
        yield f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    print(*rows(), sep="\n")
