# SPDX-License-Identifier: Apache-2.0
"""A variant with a set that it cannot run does not build, and one that leaks time says so."""

import subprocess

import pytest

from bench.patterns import PRODUCT_FORM_SETS
from ntru.native import cbuild
from tests.zephyr.application import EMPTY, Application

WARNING = "this variant is not constant time"


def compile_checks(options, *flags):
    command = ["cc", "-std=c11", "-Werror", "-fsyntax-only", f"-I{cbuild.ROOT / 'include'}"]
    command += [*options.defines(), *flags, cbuild.CORE / "sves" / "variant.c"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    return done.returncode == 0, done.stderr


@pytest.mark.parametrize("variant", ["constant-time", "standard", "product-form", "pattern"])
def test_every_pairing_without_zephyr(variant):
    for name in cbuild.SETS:
        built, said = compile_checks(cbuild.Options((name,), variant))
        suits = (variant == "product-form") == (name in PRODUCT_FORM_SETS)
        assert built == (suits or variant == "constant-time"), said
        assert built or f"the {variant} variant cannot run {name.upper()}" in said
        assert (WARNING in said) == (variant != "constant-time")


@pytest.mark.parametrize(
    ("variant", "sets", "extra", "reason"),
    [
        ("standard", ("ees761ep1", "ees443ep1"), (), "cannot run EES443EP1"),
        ("misspelt", ("ees761ep1",), (), "exactly one CONFIG_NTRU_VARIANT_"),
        ("standard", ("ees761ep1",), ("VARIANT_PATTERN",), "exactly one CONFIG_NTRU_VARIANT_"),
        ("standard", ("ees761ep1",), ("PATTERN_MIXED",), "only with CONFIG_NTRU_VARIANT_PATTERN"),
        ("pattern", ("ees761ep1",), ("PATTERN_MIXED", "PATTERN_UNMIXED"), "at most one"),
    ],
)
def test_other_mistakes_without_zephyr(variant, sets, extra, reason):
    built, said = compile_checks(cbuild.Options(sets, variant, extra=extra))
    assert not built
    assert reason in said


def configure(folder, settings):
    settings = [f"NTRU_{setting}=y" for setting in settings.split()]
    application = Application.write(folder, EMPTY, "NTRU=y", *settings)
    result = application.try_build("native_sim", "--cmake-only")
    assert result.status is not None
    return result.ok, " ".join(result.output.split())


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.full)


@pytest.mark.zephyr
@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ("VARIANT_STANDARD", "run only the ordinary sets"),
        slow("VARIANT_PATTERN SET_EES761EP1 WITH_EES443EP1", "run only the ordinary sets"),
        slow("VARIANT_PRODUCT_FORM SET_EES761EP1", "but an ordinary set is linked"),
        slow("VARIANT_PRODUCT_FORM WITH_ALL_SETS", "but an ordinary set is linked"),
    ],
)
def test_a_wrong_pairing_fails_at_configure_time(settings, reason, tmp_path):
    configured, said = configure(tmp_path, settings)
    assert not configured
    assert reason in said


@pytest.mark.zephyr
@pytest.mark.parametrize(
    ("settings", "warns"),
    [
        slow("VARIANT_STANDARD SET_EES761EP1", True),
        slow("VARIANT_PRODUCT_FORM", True),
        slow("VARIANT_PATTERN SET_EES761EP1", True),
        slow("WITH_ALL_SETS", False),
    ],
)
def test_configuring_warns_unless_it_is_constant_time(settings, warns, tmp_path):
    configured, said = configure(tmp_path, settings)
    assert configured, said
    assert (WARNING in said) == warns
