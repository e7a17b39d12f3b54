# SPDX-License-Identifier: Apache-2.0
"""The proofs that take seconds, each with its planted fault. ./run prove has all."""

import pytest

from scripts.env import Unavailable, cbmc
from tests.assurance.proofs import checker
from tests.assurance.proofs.catalogue import PROOFS

pytestmark = pytest.mark.full

QUICK = ("window", "record", "frame", "tag", "request", "fragment", "public_key", "private_key")


@pytest.mark.parametrize("name", [*QUICK, "poly1305", "unpack/ees401ep1", "unpack_values/m0"])
def test_it_holds_and_can_fail(name):
    try:
        cbmc.require()
    except Unavailable as error:
        pytest.skip(f"needs CBMC: {error}")
    assert checker.prove(PROOFS[name]) > 50
    assert checker.catch(PROOFS[name])
