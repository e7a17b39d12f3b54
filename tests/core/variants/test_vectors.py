# SPDX-License-Identifier: Apache-2.0
"""Every variant gives the same bytes: ours and the reference's, on the host and on a Cortex-M0."""

import pytest

from scripts.emulators import firmware
from scripts.emulators.api import Api
from scripts.emulators.machine import Machine
from tests.core.variants import sanitized
from tests.core.variants.choices import VARIANTS, for_cortex_m
from tests.support import vectors

FOLDERS = {"ours": vectors.OURS, "reference": vectors.REFERENCE}
QUICK = {"standard": "ees401ep1", "product-form": "ees443ep1", "overlapping": "ees541ep1"}


def path(origin, set_name):
    if origin == "reference" and not vectors.REFERENCE.exists():
        pytest.skip("the reference vectors are not beside the project")
    return FOLDERS[origin] / f"{set_name}.json"


def case(quick, *values):
    return pytest.param(*values, marks=() if quick else pytest.mark.full)


@pytest.mark.parametrize("origin", FOLDERS)
@pytest.mark.parametrize("name", [case(name in QUICK, name) for name in VARIANTS])
def test_on_the_host_under_sanitizers(name, origin):
    paths = [path(origin, set_name) for set_name in VARIANTS[name].sets]
    assert sanitized.failures(VARIANTS[name], paths) == [[]] * len(paths)


@pytest.mark.parametrize(
    ("name", "set_name", "origin"),
    [
        case(QUICK.get(name) == set_name and origin == "ours", name, set_name, origin)
        for name, options in VARIANTS.items()
        for set_name in options.sets
        for origin in FOLDERS
    ],
)
def test_on_a_cortex_m0(name, set_name, origin):
    file = path(origin, set_name)
    # Alignment does not depend on the vectors, and checking it is slow.
    image = firmware.build("cortex-m0", for_cortex_m(name))
    machine = Machine(image, strict=origin == "ours" and set_name in QUICK.values())
    assert vectors.failures(Api(machine), file) == []
