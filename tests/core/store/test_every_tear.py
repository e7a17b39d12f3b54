# SPDX-License-Identifier: Apache-2.0
"""test_power.c, with each step torn in every way. It is too long a run for the sanitizers."""

import runpy
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest


@pytest.mark.full
def test_every_tear():
    build = runpy.run_path(str(Path(__file__).with_name("builds.py")))["BUILDS"]["host"]
    build = replace(build, flags=("-DEVERY_TEAR=1", "-fno-sanitize=all"))
    program = build.program(Path(__file__).with_name("test_power.c"), "-lcmocka")
    done = subprocess.run([program], capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0, done.stderr
