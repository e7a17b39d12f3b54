# SPDX-License-Identifier: Apache-2.0
"""CONTRIBUTING.md's recipe for a scheme, in a copy of the tree: one folder, and ./run sets."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.env import ROOT

pytestmark = pytest.mark.full

ALONE = """
import ctypes
from ntru.native import cbuild
flags = ["-O0", "-Werror", "-fPIC", "-shared"]
built = cbuild.build("toy.so", cbuild.sources(), cbuild.Options(("toy1",)), flags, ["-Wl,-z,defs"])
core = ctypes.CDLL(str(built))
print([bool(core.ntru_set_by_name(name)) for name in (b"toy1", b"sntrup761", b"ees743ep1")])
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    tree = tmp_path_factory.mktemp("tree")
    for folder in ("include", "subsys", "drivers", "scripts", "tools"):
        shutil.copytree(ROOT / folder, tree / folder)
    shutil.copytree(Path(__file__).with_name("toy"), tree / "subsys/ntru/toy")
    env = dict(os.environ, PYTHONPATH=f"{tree}:{tree / 'tools'}")

    def run(*words):
        command = [sys.executable, *map(str, words)]
        return subprocess.check_output(command, cwd=tree, env=env, text=True)

    run("-m", "scripts.sets")
    return run


@pytest.mark.parametrize("name", ["toy1", "sntrup761", "ees743ep1"])
def test_a_file_is_sealed_and_opened_with_each_scheme(python, name, tmp_path):
    key, plain, sealed, opened = (tmp_path / part for part in ("key", "in", "sealed", "out"))
    plain.write_bytes(bytes(range(256)))
    python("-m", "ntru", "keygen", "--set", name, key)
    assert name in python("-m", "ntru", "inspect", key)
    python("-m", "ntru", "encrypt", "--key", key, plain, "-o", sealed)
    python("-m", "ntru", "decrypt", "--key", key, sealed, "-o", opened)
    assert opened.read_bytes() == plain.read_bytes()


def test_it_links_without_the_other_kem(python):
    assert python("-c", ALONE) == "[True, False, False]\n"
