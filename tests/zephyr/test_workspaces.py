# SPDX-License-Identifier: Apache-2.0
"""Workspaces that west makes with this repository in them, from clones of the Zephyr at hand."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

from scripts import process
from tests.host.scripts.remotes import REVISION, UPSTREAM, commit, copy_project, git, redirect
from tests.zephyr.application import TIMEOUT, Application, readme_example

pytestmark = [pytest.mark.zephyr, pytest.mark.full]

OURS = "https://example.org/zephyr-ntru"


def tagged_zephyr(base, folder):
    """A download of one revision has no tags."""
    git(base, "clone", "--quiet", "--bare", "--depth=1", base.as_uri(), folder)
    git(folder, "tag", "--force", REVISION, "HEAD")
    return folder


@pytest.fixture
def env(tmp_path):
    """Knows nothing of the workspace at hand, except that git fetches from it."""
    base = Path(os.environ["ZEPHYR_BASE"])
    rows = subprocess.check_output(["west", "list", "-f", "{url} {abspath}"], cwd=base, text=True)
    places = dict(row.split(" ", 1) for row in rows.splitlines() if row.startswith(UPSTREAM))
    places[f"{UPSTREAM}zephyr"] = str(tagged_zephyr(base, tmp_path / "zephyr.git"))
    places[OURS] = str(tmp_path / "ours")
    commit(copy_project(tmp_path / "ours"))
    hints = ("ZEPHYR_BASE", "EXTRA_ZEPHYR_MODULES", "PYTHONPATH")
    return {k: v for k, v in os.environ.items() if k not in hints} | redirect(places)


@pytest.mark.timeout(900)
def test_as_an_imported_project_and_then_as_the_manifest_repository(env, tmp_path):
    top = tmp_path / "top"

    def call(*command):
        result = process.run(command, TIMEOUT, env, top, capture=True)
        assert result.ok, result.output
        return result.output

    source, lines = readme_example()
    application = Application.write(top / "app", source, "NTRU=y")
    project = {"name": "zephyr-ntru", "url": OURS, "revision": "main", "import": True}
    (top / "app/west.yml").write_text(yaml.safe_dump({"manifest": {"projects": [project]}}))
    call("west", "init", "--local", "app")
    call("west", "config", "manifest.project-filter", "--", "-hal_stm32")  # The largest by far.
    call("west", "update", "--narrow", "--fetch-opt=--depth=1")
    application.build("ntru_nrf52840dk", env=env)
    application.expect_on_nrf52840(lines)

    call("west", "config", "manifest.path", "zephyr-ntru")
    sample = ["--board=ntru_nrf52840dk", "zephyr-ntru/samples/gateway"]
    output = call(top / "zephyr-ntru/run", "west", "build", *sample)
    assert f"({top / 'zephyr'})" in output
    assert (top / "build/zephyr_modules.txt").read_text().count('"ntru"') == 1
