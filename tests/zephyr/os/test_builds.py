# SPDX-License-Identifier: Apache-2.0
"""What a build refuses, and what it leaves out."""

from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from scripts import process

pytestmark = pytest.mark.zephyr

PROBE = Path(__file__).with_name("probe")
M0, M4 = "ntru_stm32f072b_disco", "ntru_nrf52840dk"
NO_SEED = "EXTRA_DTC_OVERLAY_FILE=no_seed.overlay"
UNKNOWN = "EXTRA_DTC_OVERLAY_FILE=unknown_generator.overlay"
TEST_GENERATOR = ("CONFIG_NTRU_RANDOM_SYSTEM=y", "CONFIG_TEST_RANDOM_GENERATOR=y")


def build(folder, board, *options):
    command = ["west", "build", "-b", board, "-d", folder, PROBE, "--"]
    return process.run([*command, *(f"-D{each}" for each in options)], 280, capture=True)


def symbols(folder):
    with (folder / "zephyr" / "zephyr.elf").open("rb") as file:
        return {each.name for each in ELFFile(file).get_section_by_name(".symtab").iter_symbols()}


@pytest.mark.parametrize(
    ("board", "options", "reason"),
    [
        ("native_sim", (), "is predictable"),
        pytest.param(M0, TEST_GENERATOR, "is predictable", marks=pytest.mark.full),
        pytest.param(M4, (UNKNOWN,), "not known to be a true one", marks=pytest.mark.full),
        pytest.param(
            M4,
            ("CONFIG_TEST_RANDOM_GENERATOR=y", "CONFIG_TEST_CSPRNG_GENERATOR=y"),
            "is predictable",
            marks=pytest.mark.full,
        ),
        pytest.param(M0, (NO_SEED,), "no source of randomness", marks=pytest.mark.full),
        pytest.param(
            M0,
            (NO_SEED, "CONFIG_NTRU_RANDOM_SEED=y"),
            "or an ntru_seed_partition of two pages",
            marks=pytest.mark.full,
        ),
    ],
)
def test_no_build_without_trustworthy_randomness(tmp_path, board, options, reason):
    result = build(tmp_path, board, *options)
    assert not result.ok
    assert reason in result.output


@pytest.mark.full
@pytest.mark.parametrize(
    ("board", "options", "wanted"),
    [
        (M4, (), ("NTRU_RANDOM_SYSTEM", "ENTROPY_NRF5_BIAS_CORRECTION")),
        ("nucleo_f429zi", (), ("NTRU_RANDOM_SYSTEM",)),
        (M4, (UNKNOWN, "CONFIG_NTRU_TRUST_GENERATOR=y"), ("NTRU_RANDOM_SYSTEM",)),
        (M4, (f"{UNKNOWN};seed.overlay",), ("NTRU_RANDOM_SEED", "ENTROPY_HAS_DRIVER", "HWINFO")),
    ],
)
def test_the_source_that_a_board_gets(tmp_path, board, options, wanted):
    result = build(tmp_path, board, *options)
    assert result.ok, result.output
    settings = (tmp_path / "zephyr" / ".config").read_text().splitlines()
    assert {f"CONFIG_{name}=y" for name in wanted} <= set(settings)


@pytest.mark.full
def test_a_build_that_says_it_is_a_test_is_warned(tmp_path):
    result = build(tmp_path, M0, *TEST_GENERATOR, "CONFIG_NTRU_TEST_RANDOM=y")
    assert result.ok, result.output
    assert "nothing that this image encrypts is secret" in " ".join(result.output.split())


@pytest.mark.full
@pytest.mark.parametrize("on", [False, True])
def test_energy_accounting_is_in_the_image_only_when_on(tmp_path, on):
    result = build(tmp_path, M4, *["CONFIG_NTRU_ENERGY=y"] * on)
    assert result.ok, result.output
    names = symbols(tmp_path)
    assert {"ntru_keygen", "ntru_random"} <= names
    for part in ("ntru_energy", "ntru_thread_cycles", "z_sched_usage", "timing_init"):
        assert any(part in name for name in names) == on, part
