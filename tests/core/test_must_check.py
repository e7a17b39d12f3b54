# SPDX-License-Identifier: Apache-2.0
"""The compiler warns of a call that drops an error. tests/zephyr/cpp has Zephyr's headers too."""

import re
import subprocess

import pytest

from ntru.native import cbuild

INCLUDE = cbuild.ROOT / "include"
OPTIONS = cbuild.Options(("ees761ep1", "sntrup761"), extra=("HAS_RANDOM",))


def compiled(source, *flags, compiler="gcc"):
    command = [compiler, f"-I{INCLUDE}", *OPTIONS.defines(), *flags, "-xc", "-"]
    return subprocess.run(command, input=source, text=True, capture_output=True)


@pytest.fixture(scope="module")
def includes():
    """Of every public header that needs no Zephyr."""
    lines = [f"#include <ntru/{path.name}>\n" for path in sorted(INCLUDE.glob("ntru/*.h"))]
    return "".join(line for line in lines if " zephyr/" not in compiled(line, "-M", "-MG").stdout)


@pytest.mark.parametrize("flags", [(), ("-DCONFIG_NTRU_UPDATE",)], ids=["plain", "updates"])
def test_every_function_that_returns_an_error_is_marked(includes, flags, tmp_path):
    listing = tmp_path / "prototypes"
    compiled(includes, *flags, "-fsyntax-only", "-aux-info", listing).check_returncode()
    names = re.findall(r"(?:extern|static) int (ntru_\w+) \(", listing.read_text())
    assert {"ntru_decrypt", "ntru_update_confirm", "ntru_count_boot"} <= set(names)

    claims = "".join(
        f'_Static_assert(__builtin_has_attribute({name}, warn_unused_result), "{name}");\n'
        for name in names
    )
    done = compiled(includes + claims, *flags, "-fsyntax-only")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_a_dropped_result_warns_but_builds(compiler, tmp_path):
    def said(statement):
        source = f"#include <ntru/ntru.h>\nvoid f(struct ntru_public_key *key) {{ {statement}; }}"
        done = compiled(source, "-Wall", "-Wextra", "-c", "-o", tmp_path / "f.o", compiler=compiler)
        assert done.returncode == 0, done.stderr
        return done.stderr

    call = "ntru_public_key_import(key, 0, 0)"
    assert "-Wunused-result" in said(call)
    assert said(f"NTRU_IGNORE({call})") == ""
