# SPDX-License-Identifier: Apache-2.0
"""On the host, no branch and no address depends on a secret."""

import pytest

from ntru.native import cbuild
from tests.assurance.timing import memcheck

#: Between them: both hashes, both forms of F, and both encodings of a private key.
QUICK_SETS = ("ees443ep1", "ees401ep1")

full = pytest.mark.full


def assert_clean(options, sets, compiler, flags):
    if compiler == "clang" and not (compiler := memcheck.clang()):
        pytest.skip("Clang is not installed")
    found = memcheck.findings(options, sets, compiler, flags)
    assert not found, "\n".join(map(str, found))


@pytest.mark.parametrize(
    ("compiler", "flags", "profile"),
    [
        ("gcc", "-O2", "fast"),
        pytest.param("clang", "-Os", "small", marks=full),
        pytest.param("gcc", "-Os", "small", marks=full),
        pytest.param("clang", "-O2", "fast", marks=full),
        # The multiplier of targets that have no vectors.
        pytest.param("gcc", "-O2 -U__SSE2__", "fast", marks=full),
        pytest.param("clang", "-Os -U__SSE2__", "small", marks=full),
    ],
)
def test_memcheck_finds_nothing(compiler, flags, profile):
    assert_clean(cbuild.Options(profile=profile), QUICK_SETS, compiler, flags)


@full
def test_memcheck_finds_nothing_in_the_other_sets():
    others = [name for name in cbuild.SETS if name not in QUICK_SETS]
    assert_clean(cbuild.Options(), others, "gcc", "-O2")


@full
def test_memcheck_finds_nothing_with_the_psa_hash():
    assert_clean(cbuild.Options(hash="psa"), QUICK_SETS, "gcc", "-O2")


@full
def test_memcheck_finds_the_addresses_of_the_cortex_m_build_and_no_branch():
    found = memcheck.findings(cbuild.Options(extra=("SECRET_ADDRESSES",)), QUICK_SETS)
    assert {finding.kind for finding in found} == {"an address"}, "\n".join(map(str, found))
