# SPDX-License-Identifier: Apache-2.0
"""The Twister scenarios cover what they are meant to."""

import re
import subprocess
import sys

import pytest

from scripts import process
from scripts.env import ROOT
from scripts.test import twister

CORE = ROOT / "tests/zephyr/core"
REFERENCE = ROOT.parent / "shared/vectors/sves"


def choices():
    """The members of each choice in the module's Kconfig files, and its unconditional default."""
    for file in (ROOT / "subsys").rglob("Kconfig*"):
        for block in re.findall(r"^choice\b.*?^endchoice", file.read_text(), re.M | re.S):
            default = re.findall(r"^\tdefault (\w+)$", block, re.M)
            yield re.findall(r"^config (\w+)", block, re.M), default


def test_every_kconfig_choice_is_built():
    built = set()
    for job in twister.find_jobs([ROOT / "tests", ROOT / "samples"]):
        built |= {*job.settings, *(job.folder / "prj.conf").read_text().splitlines()}
    members = {name for names, default in choices() for name in names if name not in default}
    assert {"NTRU_SET_EES401EP1", "NTRU_HASH_PSA"} <= members
    assert {name for name in members if f"CONFIG_{name}=y" not in built} == set()


@pytest.mark.skipif(
    not REFERENCE.is_dir(),
    reason=f"there is no {REFERENCE}, so the Ztest suites have only our own known answers",
)
def test_the_reference_answers_join_our_own(tmp_path):
    config = tmp_path / "config"
    config.write_text("CONFIG_NTRU_WITH_EES401EP1=y\nCONFIG_TEST_REJECTS_PER_SET=1\n")
    folders = [REFERENCE, ROOT / "tests/core/sves/known_answers"]
    generator = [sys.executable, CORE / "make_table.py"]
    subprocess.run([*generator, tmp_path / "table.c", config, *folders], check=True, timeout=60)
    origins = re.findall(r'"from (.*?)"', (tmp_path / "table.c").read_text())
    assert origins == ["the reference implementation", "this project"]


@pytest.mark.full
@pytest.mark.zephyr
def test_an_unaligned_load_ends_the_emulated_cortex_m0(tmp_path):
    (tmp_path / "bad.s").write_text(
        ".word 0x20001000, bad\n"
        ".global bad; .type bad, %function; .thumb_func\n"
        "bad: ldr r0, =0x20000002; ldrh r1, [r0]; ldr r1, [r0]; b .\n"
        ".size bad, . - bad\n"
    )
    compiler = ["arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb", "-nostdlib"]
    flags = ["-Wl,-Ttext=0x08000000,--entry=bad,--nmagic", "-o", "bad.elf"]
    subprocess.run([*compiler, *flags, "bad.s"], cwd=tmp_path, check=True, timeout=60)
    script = (
        f"$elf=@{tmp_path / 'bad.elf'};"
        f"include @{ROOT / 'boards/ntru/ntru_stm32f072b_disco/support/board.resc'};"
        f"include @{CORE / 'boards/ntru_stm32f072b_disco.resc'}; start"
    )
    result = process.run(
        ["renode", "--disable-xwt", "--port", "-2", "-e", script], 90, capture=True
    )
    assert result.status == 1, result.output
    assert "Unaligned access to 0x20000002 in bad" in result.output
