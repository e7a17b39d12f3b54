# SPDX-License-Identifier: Apache-2.0
"""Installing tools: what is pinned, and what happens when an installation stops half way."""

import re
import sysconfig
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts.env import Unavailable, cache, debian, venv


def requirements(file):
    lines = file.read_text().splitlines()
    return [Requirement(line) for line in lines if line and not line.startswith("#")]


def test_every_python_package_is_pinned():
    pins = requirements(venv.PINS)
    assert all(re.fullmatch(r"==[\w.]+", str(pin.specifier)) for pin in pins)

    named = [item for file in venv.REQUIREMENTS.glob("*.txt") for item in requirements(file)]
    in_venv = metadata.distributions(path=[sysconfig.get_path("purelib")])
    installed = [item for item in in_venv if item.name != "pip"]
    assert "pytest" in {item.name for item in installed}
    pinned = {canonicalize_name(pin.name) for pin in pins}
    assert {canonicalize_name(item.name) for item in named + installed} - pinned == set()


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
