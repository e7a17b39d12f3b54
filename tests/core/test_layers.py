# SPDX-License-Identifier: Apache-2.0
"""Each folder of the core reads only the headers of those below it, by the compiler's account."""

import re
import subprocess

import pytest

from ntru.native import cbuild

LAYERS = ("base", "symmetric", "ring", "energy", "scheme", "sves", *cbuild.KEMS, "kem", "seal")
LAYERS += ("store", "link", "senml", "service")
OPTIONS = cbuild.Options(cbuild.ALL_SETS, extra=("LINK", "SESSION", "SEAL", "AEAD_DIRECT"))


def allowed(folder):
    """A scheme knows of no other, and only kem/ knows of them all."""
    below = set(LAYERS[: LAYERS.index(folder) + 1])
    return below if folder in ("sves", "kem") else below - ({"sves", *cbuild.KEMS} - {folder})


@pytest.mark.parametrize("folder", LAYERS)
def test_includes_point_down(folder):
    command = ["cc", "-MM", "-MG", "-I.", f"-I{cbuild.ROOT / 'include'}", *OPTIONS.defines()]
    command += ["-DZCBOR_CANONICAL"]
    files = [file.relative_to(cbuild.CORE) for file in (cbuild.CORE / folder).rglob("*.[ch]")]
    rules = subprocess.check_output([*command, *files], cwd=cbuild.CORE, text=True)
    used = {name for name in re.findall(r" (\w+)/", rules) if (cbuild.CORE / name).is_dir()}
    assert folder in used
    assert used <= allowed(folder)
