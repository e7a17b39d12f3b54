# SPDX-License-Identifier: Apache-2.0
"""An engine's frame does not push an operation's secrets below the wiped stack."""

import pytest

from ntru.native import cbuild
from scripts.emulators import api, firmware
from tests.assurance.timing import cases
from tests.assurance.timing.compare import Subject


@pytest.mark.parametrize("operation", ["keygen", "encrypt", "decrypt"])
def test_the_small_profile_behind_an_engine(operation):
    options, files = (
        firmware.options("ees443ep1", profile="small"),
        [api.HARNESS, *cbuild.sources()],
    )
    image = firmware.link("cortex-m0", files, api.FUNCTIONS, options, ("-Os", "-DHARNESS_ENGINE"))
    Subject(image, "cortex-m0").check(cases.runs("ees443ep1", operation))
