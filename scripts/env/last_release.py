# SPDX-License-Identifier: Apache-2.0
"""The last release's files, from this repository's history."""

import subprocess
import tarfile
import tempfile
from pathlib import Path

from scripts.env import ROOT, Unavailable, cache

COMMIT = "0d64fdb"


def tree() -> Path:
    """Raises Unavailable in a clone that lacks the commit."""
    folder = ROOT / "build" / f"release-{COMMIT}"
    folder.parent.mkdir(exist_ok=True)
    with cache.locked(folder.name), tempfile.TemporaryDirectory(dir=folder.parent) as name:
        if not folder.exists():
            archive = Path(name, "tree.tar")
            command = ["git", "archive", f"--output={archive}", COMMIT]
            if subprocess.run(command, cwd=ROOT).returncode != 0:
                raise Unavailable(f"this needs commit {COMMIT}; try `git fetch --unshallow`")
            with tarfile.open(archive) as files:
                files.extractall(Path(name, "tree"), filter="data")
            Path(name, "tree").rename(folder)
    return folder
