# SPDX-License-Identifier: Apache-2.0
"""Installing tools: what is pinned, and what happens when an installation stops half way."""

import re
import sysconfig
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from scripts.env import ROOT, Unavailable, cache, debian, venv


def requirements(file):
    lines = file.read_text().splitlines()
    return [Requirement(line) for line in lines if line and not line.startswith("#")]


def installed():
    in_venv = metadata.distributions(path=[sysconfig.get_path("purelib")])
    return [item for item in in_venv if item.name != "pip"]


def test_every_python_package_is_pinned():
    pins = requirements(venv.PINS)
    assert all(re.fullmatch(r"==[\w.]+", str(pin.specifier)) for pin in pins)

    named = [item for file in venv.REQUIREMENTS.glob("*.txt") for item in requirements(file)]
    assert "pytest" in {item.name for item in installed()}
    pinned = {canonicalize_name(pin.name) for pin in pins}
    assert {canonicalize_name(item.name) for item in named + installed()} - pinned == set()


def test_every_pinned_package_installs_on_the_oldest_python_that_we_accept():
    """Debian 12 has 3.11.2, and some packages ask for a later 3.11."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    oldest = project["requires-python"].removeprefix(">=")
    needs = {item.name: item.metadata.get("Requires-Python", "") for item in installed()}
    assert {name: need for name, need in needs.items() if oldest not in SpecifierSet(need)} == {}


def test_every_system_package_has_a_probe():
    assert {name for group in debian.GROUPS.values() for name in group} <= set(debian.PROBES)


def test_without_apt_the_missing_packages_are_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "git").touch(0o755)
    with pytest.raises(Unavailable, match=r"then run again: cmake gcc$"):
        debian.require("gcc", "git", "cmake")


def test_an_installation_is_redone_if_it_stopped_or_is_of_another_version(cache_folder):
    made = []

    def fill(folder):
        folder.mkdir()
        made.append(folder)
        cache.step("fill it", ["sh", "-c", f"echo the cause; exit {int(len(made) == 1)}"])

    with pytest.raises(Unavailable, match="could not fill it"):
        cache.install("tool", "1", fill)
    assert "the cause" in (cache_folder / "install.log").read_text().splitlines()

    for version, times in (("1", 2), ("1", 2), ("2", 3)):
        assert cache.install("tool", version, fill) == cache_folder / "tool"
        assert len(made) == times
