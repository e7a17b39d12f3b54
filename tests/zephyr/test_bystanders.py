# SPDX-License-Identifier: Apache-2.0
"""In a workspace that has the module, applications that do not use it notice nothing."""

import json
import os
import sys
from pathlib import Path

import pytest

from scripts import process
from scripts.env import ROOT
from tests.zephyr.application import EMPTY, TIMEOUT, Application

pytestmark = [pytest.mark.zephyr, pytest.mark.full]


def test_twister_and_sysbuild_configure_an_unrelated_application(tmp_path):
    """Twister reads the boards and snippets of a workspace's modules, but not of extra ones."""
    (tmp_path / ".west").mkdir()
    (tmp_path / ".west/config").write_text(
        f"[manifest]\npath = ntru\nfile = {tmp_path / 'west.yml'}\n"
    )
    (tmp_path / "west.yml").write_text("manifest:\n  projects: []\n")
    (tmp_path / "ntru").mkdir()
    for entry in ROOT.iterdir():
        (tmp_path / "ntru" / entry.name).symlink_to(entry)
    Application.write(tmp_path / "app", EMPTY)
    (tmp_path / "app/testcase.yaml").write_text("tests:\n  their.app:\n    sysbuild: true\n")

    env = dict(os.environ, EXTRA_ZEPHYR_MODULES=str(tmp_path / "ntru"))
    twister = [sys.executable, Path(env["ZEPHYR_BASE"]) / "scripts/twister"]
    options = ["--testsuite-root=app", "--platform=native_sim", "--cmake-only", "--inline-logs"]
    result = process.run([*twister, *options], TIMEOUT, env, tmp_path, capture=True)
    assert result.ok, result.output
    assert "ERROR" not in result.output, result.output

    (suite,) = json.loads((tmp_path / "twister-out/twister.json").read_text())["testsuites"]
    assert suite["status"] not in ("error", "failed", "filtered")
    (config,) = tmp_path.glob("twister-out/**/app/zephyr/.config")
    assert "# CONFIG_NTRU is not set" in config.read_text()
    assert "warning" not in next(tmp_path.glob("twister-out/**/build.log")).read_text().lower()
