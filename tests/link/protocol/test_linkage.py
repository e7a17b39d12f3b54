# SPDX-License-Identifier: Apache-2.0
"""A node and a gateway each link with only their own half, and with no heap."""

import subprocess

import pytest

from ntru.native import cbuild, recipe

SENDING = {"ntru_link_send", "ntru_seal"}
RECEIVING = {"ntru_link_receive", "ntru_open"}
#: The last two are libgcc's, with which the multiplier for x86-64 asks what the processor has.
ALLOWED = {"memcmp", "memcpy", "memmove", "memset", "strlen", "__cpu_model", "__cpu_indicator_init"}
FLAGS = ("-Os", "-fPIC", "-shared", "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-Werror")


def symbols(library, which):
    listing = subprocess.check_output(["nm", "-D", which, library], text=True, timeout=60)
    return {line.split()[-1].split("@")[0] for line in listing.splitlines()}


@pytest.mark.parametrize(("operation", "half"), [("encrypt", SENDING), ("decrypt", RECEIVING)])
def test_one_half(operation, half):
    options = cbuild.Options(("ees743ep1",), operations=(operation,), extra=recipe.LINK_SYMBOLS)
    files = cbuild.sources(recipe.LINK_FOLDERS)
    library = cbuild.build("half.so", files, options, FLAGS, ("-nostdlib",))
    assert symbols(library, "--defined-only") & (SENDING | RECEIVING) == half

    assert symbols(library, "--undefined-only") <= ALLOWED


@pytest.mark.full
def test_a_gateway_with_sessions_needs_no_key_generation():
    extra = (*recipe.LINK_SYMBOLS, "SESSION")
    options = cbuild.Options(("ees743ep1",), operations=("encrypt", "decrypt"), extra=extra)
    files = cbuild.sources(recipe.LINK_FOLDERS)
    library = cbuild.build("half.so", files, options, FLAGS, ("-nostdlib",))
    assert "ntru_session_gateway_receive" in symbols(library, "--defined-only")
    assert symbols(library, "--undefined-only") <= ALLOWED
