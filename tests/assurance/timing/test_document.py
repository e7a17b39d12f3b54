# SPDX-License-Identifier: Apache-2.0
"""docs/reference/security.md agrees with the source."""

import re
from collections import Counter

from ntru.native import cbuild
from tests.assurance.timing import estimates

PAGE = (cbuild.ROOT / "docs" / "reference" / "security.md").read_text()


def test_everything_that_is_revealed_is_listed():
    """Each ct_reveal() blinds Memcheck, so each needs a row that gives the reason."""
    revealed = Counter(
        path.relative_to(cbuild.CORE).as_posix()
        for path in cbuild.CORE.rglob("*.[ch]")
        if path.name != "ct.h"
        for _ in re.finditer(r"\bct_(reveal|declassify)\(", path.read_text())
    )
    assert revealed
    assert Counter(re.findall(r"^\| `(\w+/[\w/]+\.[ch])` \|", PAGE, re.MULTILINE)) == revealed


def test_the_table_of_sets_is_the_computed_one():
    assert "\n".join(estimates.rows()) in PAGE
