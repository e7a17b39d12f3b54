# SPDX-License-Identifier: Apache-2.0
"""Known answers through every path of the constant-time core, the assembly included."""

import pytest

from ntru.native import cbuild
from scripts.emulators import firmware
from scripts.emulators.api import Api
from scripts.emulators.machine import Machine
from scripts.emulators.native import Native
from tests.support import host, vectors
from tests.support.cores import EMULATED, PUBLIC, api

#: Run on the emulated cores by default: product form, SHA-1, and a key stored as trits.
QUICK = ("ees443ep1", "ees761ep1", "ees449ep1")
QUICK_PUBLIC = (("m4-public", "ees743ep1"), ("m4-public", "ees449ep1"))

CASES = [
    *(
        pytest.param(build, name, marks=[pytest.mark.full] * (build == "portable-small"))
        for build in host.BUILDS
        for name in cbuild.SETS
    ),
    *(
        pytest.param(build, name, marks=() if name in QUICK else pytest.mark.full)
        for build in EMULATED
        for name in cbuild.SETS
    ),
    *(
        pytest.param(build, name, marks=[pytest.mark.full] * ((build, name) not in QUICK_PUBLIC))
        for build in PUBLIC
        for name in cbuild.SETS
    ),
]


@pytest.mark.parametrize(("build", "name"), CASES)
def test_ours(build, name):
    assert vectors.failures(api(build), vectors.OURS / f"{name}.json") == []


@pytest.mark.skipif(not vectors.REFERENCE.is_dir(), reason="../shared/vectors/sves is absent")
@pytest.mark.parametrize(("build", "name"), CASES)
def test_the_reference_implementation(build, name):
    assert vectors.failures(api(build), vectors.REFERENCE / f"{name}.json") == []


@pytest.mark.full
@pytest.mark.parametrize("extra", [firmware.CORTEX_M, ("ASM",)], ids=["secret", "public"])
@pytest.mark.parametrize("core", ["cortex-m3", "cortex-m23", "cortex-m33", "cortex-m33+nodsp"])
def test_builds_for_other_cores(core, extra):
    """They use no instruction that the emulated Cortex-M4 lacks."""
    image = firmware.build(core, cbuild.Options(("ees443ep1",), extra=extra))
    assert vectors.failures(Api(Machine(image, "cortex-m4")), vectors.OURS / "ees443ep1.json") == []


def test_vectors_without_avx2():
    native = Api(Native(cbuild.Options(), ("-O2", "-DNTRU_CHECK_SSE2")))
    assert [vectors.failures(native, path) for path in vectors.find(vectors.OURS)] == [[]] * 16


def test_the_set_that_fills_its_own_workspace_most():
    """With the other sets linked, the workspace has room to spare."""
    native = Api(Native(cbuild.Options(sets=("ees443ep1",))))
    assert vectors.failures(native, vectors.OURS / "ees443ep1.json") == []


@pytest.mark.full
@pytest.mark.parametrize("profile", ["fast", "small"])
@pytest.mark.parametrize("name", cbuild.SETS)
def test_each_set_alone_with_public_addresses(name, profile):
    """Which of its parts needs the most of the workspace differs from set to set."""
    native = Api(Native(cbuild.Options((name,), profile=profile), ("-O1", "-U__SSE2__")))
    assert vectors.failures(native, vectors.OURS / f"{name}.json") == []
