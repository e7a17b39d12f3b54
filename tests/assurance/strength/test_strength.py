# SPDX-License-Identifier: Apache-2.0
"""The mutants still fit the source, and round trips come back."""

import pytest

from ntru.native import cbuild
from tests.assurance.strength import mutants, round_trips


def test_every_mutant_changes_the_source_and_names_tests_that_exist():
    every = mutants.every()
    assert sum(name.startswith("wipe/") for name in every) > 100
    for mutant in every.values():
        for edit in mutant.edits:
            assert (cbuild.CORE / edit.file).read_text()[edit.start : edit.end] != edit.text
        assert all((cbuild.ROOT / suite.split()[0]).exists() for suite in mutant.suites)


@pytest.mark.full
@pytest.mark.parametrize("name", cbuild.ALL_SETS)
def test_round_trips(name):
    assert round_trips.good_trips(name, 1100) == 1100
