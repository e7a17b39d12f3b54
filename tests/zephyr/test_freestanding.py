# SPDX-License-Identifier: Apache-2.0
"""The core brings no heap, no exit, no division and no variable of its own into an image."""

import re
import subprocess

import pytest

from ntru.native import cbuild

TUNED = ("ASM", "SECRET_ADDRESSES")

#: A heap, a way to end the program, and division, whose time depends on its operands.
FORBIDDEN = re.compile(
    r"(k_)?(malloc|calloc|realloc|free|aligned_alloc)|_?exit|abort|__assert\w*"
    r"|__aeabi_\w*div\w*|__u?(div|mod)\w+"
)


def symbols(file, kinds):
    """The names in an Arm object or library whose kind is one of these letters of nm's."""
    table = subprocess.check_output(["arm-none-eabi-nm", "--portability", file], text=True)
    rows = [row for row in map(str.split, table.splitlines()) if len(row) > 1]
    return {name for name, kind, *_ in rows if kind in kinds}


def forbidden(file):
    return set(filter(FORBIDDEN.fullmatch, symbols(file, "Uw")))


def link(files, options, level):
    """For the Cortex-M0, where every division is a call."""
    flags = ["-mcpu=cortex-m0", "-mthumb", "-ffreestanding", level]
    return cbuild.build("core.o", files, options, flags, ["-nostdlib", "-r"], "arm-none-eabi-gcc")


@pytest.mark.parametrize(
    ("profile", "extra", "level"),
    [
        ("fast", TUNED, "-Os"),
        pytest.param("small", TUNED, "-Os", marks=pytest.mark.full),
        pytest.param("fast", TUNED, "-O2", marks=pytest.mark.full),
        pytest.param("fast", (), "-Os", marks=pytest.mark.full),
    ],
    ids=["fast", "small", "O2", "portable"],
)
def test_the_core_stands_alone(profile, extra, level):
    options = cbuild.Options(profile=profile, extra=("LINK", "SEAL", *extra))
    core = link(cbuild.sources([*cbuild.KEM_FOLDERS, "seal", "store", "link"]), options, level)
    assert {"ntru_keygen", "ntru_encrypt", "ntru_decrypt", "ntru_seal"} <= symbols(core, "T")
    assert not forbidden(core)
    assert not symbols(core, "bBdDC")


def test_the_check_sees_what_it_looks_for(tmp_path):
    source = tmp_path / "bad.c"
    source.write_text(
        "#include <stdlib.h>\n"
        "static unsigned calls;\n"
        "void *bad(unsigned n) { if (!n) abort(); return malloc(++calls / n); }\n"
    )
    bad = link([source], cbuild.Options(), "-Os")
    assert forbidden(bad) == {"abort", "malloc", "__aeabi_uidiv"}
    assert symbols(bad, "bBdDC") == {"calls"}
