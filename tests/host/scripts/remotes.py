# SPDX-License-Identifier: Apache-2.0
"""Local git repositories, for git's insteadOf to put in the place of those in west.yml."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import yaml

from scripts.env import ROOT

MANIFEST = yaml.safe_load((ROOT / "west.yml").read_bytes())["manifest"]
UPSTREAM = MANIFEST["remotes"][0]["url-base"] + "/"
REVISION = MANIFEST["projects"][0]["revision"]
MODULES = MANIFEST["projects"][0]["import"]["name-allowlist"]


def redirect(places):
    """Variables that make git fetch each URL from its place, and refuse all that are not local."""
    env = {
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_SYSTEM": os.devnull,
        "GIT_CONFIG_COUNT": str(len(places)),
    }
    for index, (url, place) in enumerate(places.items()):
        env[f"GIT_CONFIG_KEY_{index}"] = f"url.{place}.insteadOf"
        env[f"GIT_CONFIG_VALUE_{index}"] = url
    return env


def git(folder, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
    return subprocess.check_output(command, cwd=folder, text=True, timeout=60).strip()


def commit(folder):
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--no-gpg-sign", "--message=test")
    return git(folder, "rev-parse", "HEAD")


def copy_project(folder):
    """The project as it is now, with changes that are not committed yet."""
    for name in git(ROOT, "ls-files", "-z", "-co", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


@dataclass
class Remotes:
    """Each holds a line of text, and the first a manifest: enough to download, not to build."""

    folder: Path

    def write(self, name, files):
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        for file, text in files.items():
            (self.folder / name / file).write_text(text)
        return commit(self.folder / name)

    def publish(self, revision=REVISION):
        projects = [
            {
                "name": name,
                "url": UPSTREAM + name,
                "path": f"modules/{name}",
                "revision": self.write(name, {"release": revision}),
            }
            for name in [*MODULES, "unwanted"]
        ]
        manifest = yaml.safe_dump({"manifest": {"projects": projects}})
        self.write("zephyr", {"release": revision, "west.yml": manifest})
        git(self.folder / "zephyr", "tag", revision)
