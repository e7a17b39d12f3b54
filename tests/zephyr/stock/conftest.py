# SPDX-License-Identifier: Apache-2.0
"""Twister names the files of this folder to pytest. Their names keep plain pytest from them."""

import tempfile
from pathlib import Path

import pytest

from scripts.emulators import monitor


@pytest.fixture
def build(request):
    return Path(request.config.getoption("--build-dir")).resolve()


@pytest.fixture
def folder(build):
    """Beside the image, where Twister leaves it after a failure."""
    return Path(tempfile.mkdtemp(prefix="test-", dir=build))


@pytest.fixture
def renode(folder):
    with monitor.renode(folder / "renode.log") as started:
        yield started
