# SPDX-License-Identifier: Apache-2.0
"""./run as a user calls it, in a copy of the project where Zephyr cannot be downloaded."""

import shutil

import pytest

from scripts import process
from scripts.env import ROOT, cache
from tests.host.scripts.remotes import copy_project

TESTS = """
import pytest

def test_plain(): pass

@pytest.mark.zephyr
def test_on_zephyr(): pass

@pytest.mark.full
def test_slow(): pass
"""

SCENARIOS = """
tests:
  quick: {platform_allow: [one, two]}
  slow: {platform_allow: one, tags: full}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_project(tmp_path_factory.mktemp("a clone"))
    for name in ("tests", "samples"):
        shutil.rmtree(folder / name)
    return folder


@pytest.fixture
def run(project, remotes, tmp_path, monkeypatch):
    """Runs ./run, with the installed tools and with tests/ holding only the two samples above."""
    (tmp_path / "cache").mkdir()
    for name in ("venv", "peer"):
        (tmp_path / "cache" / name).symlink_to(cache.folder() / name)
    monkeypatch.setenv("NTRU_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    # Or the inner pytest deletes earlier runs' temporary files, which can take minutes.
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    shutil.rmtree(project / "tests", ignore_errors=True)
    (project / "tests").mkdir()
    (project / "tests/test_a.py").write_text(TESTS)
    (project / "tests/testcase.yaml").write_text(SCENARIOS)

    def call(*arguments):
        result = process.run([project / "run", *arguments], 120, cwd=tmp_path, capture=True)
        return result.status, result.output.splitlines()

    return call


def test_without_zephyr_the_rest_runs_and_the_skipped_are_listed(run):
    status, lines = run("test")
    assert (status, lines[-1]) == (0, "1 passed, 0 failed, 3 skipped")
    assert lines[0].startswith("Running only the tests that need no Zephyr: cannot download Zephyr")
    assert lines[-5].startswith("SKIPPED: cannot download Zephyr")
    assert lines[-4:-1] == ["  tests.test_a::test_on_zephyr", "  quick on one", "  quick on two"]


def test_full_adds_the_slow_and_require_zephyr_fails_the_skipped(run):
    status, lines = run("test", "--full", "--require-zephyr")
    assert (status, lines[-1]) == (1, "2 passed, 4 failed, 0 skipped")


BROKEN = {
    "assertion": "def test_b(): assert False",
    "import": "import nothing_of_this_name",
    "exit": "import os\ndef test_b(): os._exit(0)",
    "hang": "import pytest, time\n@pytest.mark.timeout(0.1)\ndef test_b(): time.sleep(100)",
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_test_fails_the_run(run, project, fault):
    (project / "tests/test_b.py").write_text(BROKEN[fault])
    status, lines = run("test")
    assert status == 1
    assert lines[-2].startswith("  ") and "test_b" in lines[-2]
    assert lines[-1].split(", ")[1] == "1 failed"


def test_picking_nothing_is_a_failure(run):
    status, lines = run("test", "-s", "no such scenario")
    assert (status, lines[-1]) == (1, "0 passed, 1 failed, 0 skipped")


def test_west_without_zephyr_says_so_in_one_line(run):
    status, (line,) = run("west", "build")
    assert status == 1
    assert line.startswith("./run: cannot download Zephyr")


def test_an_unknown_verb_gets_the_usage():
    result = process.run([ROOT / "run", "tset"], 60, capture=True)
    assert result.status == 2
    assert result.output.startswith("./run: there is no verb 'tset'\nusage:")
