# SPDX-License-Identifier: Apache-2.0
"""Both checks catch the variants that are not constant time."""

import pytest

from ntru.native import cbuild
from scripts.emulators import firmware
from tests.assurance.timing import cases, memcheck
from tests.assurance.timing.compare import Leak, Subject

full = pytest.mark.full
SETS = {"standard": "ees659ep1", "pattern": "ees659ep1", "product-form": "ees401ep2"}
VARIANTS = ("standard", "pattern", pytest.param("product-form", marks=full))


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    ("core", "optimise"), [("cortex-m0", "-Os"), pytest.param("cortex-m4", "-O2", marks=full)]
)
def test_the_traces_diverge(variant, core, optimise):
    name = SETS[variant]
    subject = Subject(firmware.build(core, firmware.options(name, variant=variant), optimise), core)
    for operation in ("encrypt", "decrypt", "decrypt_failure"):
        with pytest.raises(Leak, match=r"diverge in \w+: a branch"):
            subject.check(cases.runs(name, operation), stacks=False)


@pytest.mark.parametrize(
    "variant",
    ["standard", *(pytest.param(name, marks=full) for name in ("pattern", "product-form"))],
)
def test_memcheck_finds_the_leaks(variant):
    options = cbuild.Options(sets=(SETS[variant],), variant=variant)
    found = memcheck.findings(options, options.sets)
    report = "\n".join(map(str, found))
    assert {finding.kind for finding in found} == {"a branch", "an address"}, report
    assert "ntru_ring_convolve" in {name for f in found for name, _ in f.stack}, report
