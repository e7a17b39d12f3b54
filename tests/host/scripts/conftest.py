# SPDX-License-Identifier: Apache-2.0
"""A place where the scripts find no workspace, and where git reaches only local repositories."""

import os

import pytest

from tests.host.scripts.remotes import UPSTREAM, Remotes, redirect


@pytest.fixture
def remotes(tmp_path, monkeypatch):
    """Empty at first, so that nothing can be downloaded."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "ZEPHYR_")):
            monkeypatch.delenv(name)
    folder = tmp_path / "remotes"
    for name, value in redirect({UPSTREAM: f"{folder.as_uri()}/"}).items():
        monkeypatch.setenv(name, value)
    return Remotes(folder)


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NTRU_CACHE", str(tmp_path / "a cache"))
    return tmp_path / "a cache"
