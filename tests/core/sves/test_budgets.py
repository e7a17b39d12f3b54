# SPDX-License-Identifier: Apache-2.0
"""The digest counts in sets.c are the least that run short at most once in 2^128."""

import hashlib
import re

import pytest

from ntru.native import cbuild
from tests.core.sves import budgets, plain


@pytest.mark.parametrize("name", plain.SETS)
def test_digest_counts(name):
    set_ = plain.SETS[name]
    size = hashlib.new(set_.hash).digest_size
    for_r = budgets.candidates(set_.n, set_.index_bits, [2 * d for d in set_.weights])
    for_g = budgets.candidates(set_.n, set_.index_bits, [2 * set_.dg + 1])
    bits = (for_r * set_.index_bits, for_g * set_.index_bits, 8 * budgets.mask_bytes(set_.n))

    row = re.search(rf"SET\({name.upper()},([^)]*)\)", (cbuild.CORE / "sves/sets.c").read_text())
    assert [int(word) for word in row[1].split(",")[-3:]] == [-(-b // (8 * size)) for b in bits]


def test_the_calculation_on_a_case_that_can_be_done_by_hand():
    # One position of 3, from two bits: a candidate fails one time in four.
    assert budgets.candidates(3, 2, [1]) == 64
