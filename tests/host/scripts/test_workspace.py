# SPDX-License-Identifier: Apache-2.0
"""Finding a west workspace, and downloading one."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from scripts.env import ROOT, Unavailable, workspace
from tests.host.scripts.remotes import MODULES, REVISION, UPSTREAM, git

pytestmark = pytest.mark.usefixtures("remotes", "cache_folder")


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "top" / "zephyr-ntru"
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "west.yml", folder)
    return folder


def releases(base):
    """What was checked out: each project's name, and the release that it holds."""
    return {file.parent.name: file.read_text() for file in base.parent.rglob("release")}


def complete(revision=REVISION):
    return dict.fromkeys(["zephyr", *MODULES], revision)


def west(folder, *arguments):
    subprocess.run([*workspace.WEST, *arguments], cwd=folder, check=True, timeout=120)


def test_download_takes_the_pinned_release_and_only_our_modules(remotes, clone, cache_folder):
    remotes.publish()
    remotes.publish("later")
    base = workspace.zephyr_base(clone)
    assert base.is_relative_to(cache_folder)
    assert releases(base) == complete()
    assert [path.name for path in clone.parent.iterdir()] == [clone.name]


def test_a_finished_download_needs_no_network(remotes, clone):
    remotes.publish()
    base = workspace.zephyr_base(clone)
    shutil.rmtree(remotes.folder)
    assert workspace.zephyr_base(clone) == base

    # As a Windows editor saves it.
    manifest = clone / "west.yml"
    manifest.write_text(manifest.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert workspace.zephyr_base(clone) == base


def test_no_download_is_one_line_that_says_what_to_do(clone, cache_folder, capfd):
    with pytest.raises(Unavailable) as raised:
        workspace.zephyr_base(clone)
    (line,) = str(raised.value).splitlines()
    assert f"cannot download Zephyr from {UPSTREAM}zephyr" in line
    assert "ZEPHYR_BASE" in line
    assert capfd.readouterr() == ("", "")
    assert not (cache_folder / "workspace").exists()


def test_a_broken_download_is_never_used_and_is_resumed(remotes, clone, cache_folder):
    remotes.publish()
    last = remotes.folder / MODULES[-1]
    hidden = last.rename(last.with_name("hidden"))
    for _ in range(2):
        with pytest.raises(Unavailable, match=r"could not download Zephyr.*install\.log"):
            workspace.zephyr_base(clone)
    assert MODULES[-1] in (cache_folder / "install.log").read_text()

    # What a git that was killed leaves.
    (cache_folder / "workspace.partial/zephyr/.git/index.lock").touch()
    hidden.rename(last)
    assert releases(workspace.zephyr_base(clone)) == complete()


def test_a_new_pin_is_followed(remotes, clone):
    remotes.publish()
    workspace.zephyr_base(clone)
    remotes.publish("later")
    manifest = clone / "west.yml"
    manifest.write_text(manifest.read_text().replace(REVISION, "later"))
    assert releases(workspace.zephyr_base(clone)) == complete("later")


def test_two_runs_share_one_download(remotes, clone, capfd):
    remotes.publish()
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(workspace.zephyr_base, [clone, clone])
    assert first == second
    assert releases(first) == complete()
    assert capfd.readouterr().err.count("Downloading") == 1


def test_as_the_manifest_repository(remotes, clone, cache_folder):
    remotes.publish()
    west(clone, "init", "--local", ".")
    with pytest.raises(Unavailable, match="has no Zephyr yet"):
        workspace.zephyr_base(clone)
    west(clone, "update")
    assert workspace.zephyr_base(clone) == clone.parent / "zephyr"
    assert releases(clone.parent / "zephyr") == complete()
    assert not (cache_folder / "workspace").exists()


def test_as_a_project_of_another_manifest(remotes, tmp_path, cache_folder):
    remotes.publish()
    remotes.write("ntru", {"west.yml": (ROOT / "west.yml").read_text()})
    project = {"name": "ntru", "url": f"{UPSTREAM}ntru", "revision": "main", "import": True}
    top = tmp_path / "their workspace"
    (top / "app").mkdir(parents=True)
    (top / "app/west.yml").write_text(yaml.safe_dump({"manifest": {"projects": [project]}}))
    west(top, "init", "--local", "app")
    west(top, "update")

    (top / "zephyr/release").write_text("their own change")
    assert workspace.zephyr_base(top / "ntru") == top / "zephyr"
    assert git(top / "zephyr", "status", "--short") == "M release"
    assert not (cache_folder / "workspace").exists()


def test_zephyr_base_comes_first_and_is_checked(clone, tmp_path, monkeypatch):
    monkeypatch.setenv("ZEPHYR_BASE", str(tmp_path))
    with pytest.raises(Unavailable, match=r"ZEPHYR_BASE is .*, which holds no Zephyr"):
        workspace.zephyr_base(clone)
    (tmp_path / "Kconfig.zephyr").touch()
    assert workspace.zephyr_base(clone) == tmp_path


def test_a_cache_that_cannot_be_written_is_named(clone, cache_folder):
    cache_folder.touch()
    with pytest.raises(Unavailable, match=f"cannot write to {cache_folder}"):
        workspace.zephyr_base(clone)
