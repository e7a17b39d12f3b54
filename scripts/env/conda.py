# SPDX-License-Identifier: Apache-2.0
"""Environments from conda-forge, whether or not this machine has a program to make them."""

import shutil
from pathlib import Path

from scripts.env import cache, venv

CHANNEL = "conda-forge"


def create(what: str, prefix: Path, package: str) -> None:
    """`what` reads like "install Renode"."""
    command: list[str | Path]
    if conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        command = [conda, "create", "-y", "-p", prefix, "--override-channels", "-c", CHANNEL]
    else:
        script = Path(__file__).with_name("conda_create.py")
        command = [venv.require("conda"), "-P", script, prefix, CHANNEL]
    cache.step(what, [*command, package])
