# SPDX-License-Identifier: Apache-2.0
"""The module in someone else's application, on Zephyr's own boards."""

import os

import pytest

from tests.zephyr.application import EMPTY, Application, readme_example

pytestmark = pytest.mark.zephyr

NRF52840 = "nrf52840dk/nrf52840"


def test_the_readme_example_needs_one_line_of_kconfig(tmp_path):
    source, lines = readme_example()
    assert lines
    application = Application.write(tmp_path, source, "NTRU=y")
    application.build(NRF52840)
    application.expect_on_nrf52840(lines)


@pytest.mark.full
def test_switched_off_it_adds_nothing(tmp_path):
    application = Application.write(tmp_path, EMPTY, "NTRU=n")
    application.build(NRF52840)
    assert "# CONFIG_NTRU is not set" in application.output("zephyr/.config").read_text()
    image = application.output("zephyr/zephyr.bin").read_bytes()

    application = Application.write(tmp_path, EMPTY)
    env = {name: value for name, value in os.environ.items() if name != "EXTRA_ZEPHYR_MODULES"}
    # Without this list, a workspace that holds the module would bring it in.
    modules = application.output("zephyr_modules.txt").read_text().splitlines()
    others = [line.split('"')[3] for line in modules if not line.startswith('"ntru"')]
    application.build(NRF52840, "--", f"-DZEPHYR_MODULES={';'.join(others)}", env=env)
    assert "CONFIG_NTRU" not in application.output("zephyr/.config").read_text()
    assert application.output("zephyr/zephyr.bin").read_bytes() == image


def mbedtls_configurations():
    return os.listdir(os.path.join(os.environ["ZEPHYR_BASE"], "modules/mbedtls/configs"))


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.full)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ("HASH_TINYCRYPT=y SET_EES401EP2=y", "TinyCrypt has no SHA-1"),
        slow("HASH_TINYCRYPT=y WITH_EES761EP1=y", "TinyCrypt has no SHA-1"),
        slow("HASH_PSA=y", "psa_crypto_init() would fail"),
        slow("KEYGEN=n ENCRYPT=n DECRYPT=n", "no operation is linked"),
        slow("SEAL=y ENCRYPT=n DECRYPT=n", "need CONFIG_NTRU_ENCRYPT to send"),
    ],
)
def test_an_impossible_choice_fails_at_configure_time(settings, reason, tmp_path):
    if settings == "HASH_PSA=y" and "config-tls-generic.h" not in mbedtls_configurations():
        pytest.skip("this Zephyr gives PSA a source of entropy by default")
    settings = [f"NTRU_{setting}" for setting in settings.split()]
    application = Application.write(tmp_path, EMPTY, "NTRU=y", *settings)
    result = application.try_build("native_sim", "--cmake-only")
    assert result.status not in (0, None)
    assert reason in " ".join(result.output.split())
