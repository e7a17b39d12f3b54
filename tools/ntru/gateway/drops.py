# SPDX-License-Identifier: Apache-2.0
"""What the link has dropped, by name."""

import itertools

from ntru.native import core


def by_cause(stats: core.CData) -> dict[str, int]:
    """The counts of a struct ntru_link_stats that are not zero."""
    names = itertools.takewhile(bool, map(core.lib.ntru_link_drop_name, itertools.count()))
    counts = zip(names, stats.dropped, strict=False)
    return {core.text(name): count for name, count in counts if count}
