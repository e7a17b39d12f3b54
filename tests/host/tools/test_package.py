# SPDX-License-Identifier: Apache-2.0
"""The package, installed as a user installs it, far from this checkout."""

import json
import os
import re
import shutil
import sys
import time
import urllib.request
import venv

import pytest
from intelhex import IntelHex

from ntru.native import cbuild
from scripts import process
from scripts.env import ROOT
from scripts.env.venv import PINS
from tests.host.tools import fake_builds

CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
#: A wheel's user needs no compiler.
BARE = {"PATH": "/nonexistent"}
TIMEOUT = 280


def run(*command, env=CLEAN, cwd=None):
    result = process.run(command, TIMEOUT, env, cwd, capture=True)
    assert result.ok, result.output
    return result.output


def install(folder, source):
    """Into a new environment, with the dependencies that the package declares and no others."""
    venv.create(folder / "venv", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"]
    pins = dict.fromkeys(("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"), PINS.as_uri())
    options = ("--no-compile", "--use-pep517", "--disable-pip-version-check")
    run(*pip, "install", *options, source, env=CLEAN | pins)
    return folder / "venv/bin/ntru"


def build(folder, *options, env=CLEAN):
    command = [sys.executable, "-m", "build", "--no-isolation", *options, "-o", folder, ROOT]
    return process.run(command, TIMEOUT, env, folder, capture=True)


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60) as page:
        return page.read()


def does_its_job(program, folder):
    def ntru(*words):
        return run(program, *words, env=BARE, cwd=folder)

    assert "gateway" in ntru("--help")
    assert len(json.loads(ntru("sets", "--json"))["sets"]) == len(cbuild.ALL_SETS)
    ntru("simulate", "fleet", "--nodes=2", "--create-only")
    (folder / "devices.csv").write_text("id,name\n50,Roof\n")
    ntru("provision", "fleet", "--csv", "devices.csv")
    ntru("update", "key", "signing.pem")
    fake_builds.with_mcuboot(folder / "build", ["NTRU_KEYS=y", "NTRU_NODE=y"])
    ntru("update", "hex", "build", "fleet", "first.hex", "--node=50")
    assert len(IntelHex(str(folder / "first.hex")).segments()) == 4
    silent = process.run([program, "update", "status", "no port"], TIMEOUT, BARE, capture=True)
    assert "cannot open no port" in silent.output
    ntru("keygen", "key")
    ntru("encrypt", "-k", "key", "devices.csv")
    assert "50,Roof" in ntru("decrypt", "-k", "key", "devices.csv.ntru", "-o", "-")

    command, log = [program, "gateway", "fleet", "--udp=0", "--web=0", "--json"], folder / "log"
    with log.open("wb") as output, process.started(command, BARE, folder, output) as gateway:
        deadline = time.monotonic() + 120
        while not (line := re.search(r'\{"event": ?"ready".*\n', log.read_text())):
            assert gateway.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        ready = json.loads(line[0])
        ntru("simulate", "fleet", "--udp", ready["udp"][0], "--readings=3", "--interval=0")
        nodes = json.loads(fetch(ready["web"] + "api/state"))["nodes"]
        assert [(node["id"], node["readings"]) for node in nodes] == [(1, 3), (2, 3), (50, 0)]
        for file in (ROOT / "tools/ntru/gateway/web").glob("*.*s"):
            assert fetch(ready["web"] + file.name) == file.read_bytes()
        assert b"ntru_readings_total 6.0" in fetch(ready["web"] + "metrics")
        assert f"ExecStart={program.parent}/python" in ntru("unit")
        assert b"ntru fleet" in fetch(ready["web"])


def test_from_a_wheel(tmp_path):
    built = build(tmp_path, "--wheel")
    assert built.ok, built.output
    (wheel,) = tmp_path.glob("zephyr_ntru-*-cp311-abi3-linux_*.whl")
    program = install(tmp_path, wheel)
    does_its_job(program, tmp_path)

    (core,) = tmp_path.glob("venv/lib/*/site-packages/ntru/native/_core.abi3.so")
    assert b"libmbedcrypto" not in core.read_bytes()


@pytest.mark.full
def test_from_a_git_url(tmp_path):
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    repository = tmp_path / "repository"
    for name in (name for name in listed.split("\0") if (ROOT / name).is_file()):
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, repository / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@localhost")
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "all"]):
        run(*git, *words, cwd=repository)
    program = install(tmp_path, f"git+{repository.as_uri()}")
    shutil.rmtree(repository)
    does_its_job(program, tmp_path)


@pytest.mark.full
def test_a_source_archive_has_all_that_the_wheel_needs(tmp_path):
    built = build(tmp_path)
    assert built.ok and "Building wheel from sdist" in built.output, built.output


@pytest.mark.parametrize("lacking", ["libc6-dev", "gcc"])
def test_the_build_names_what_it_lacks(tmp_path, lacking):
    (tmp_path / "stdio.h").write_text("#include <not_installed.h>\n")
    machine = BARE if lacking == "gcc" else {"CPATH": str(tmp_path)}
    command = [sys.executable, "setup.py", "--quiet", "build_ext"]
    result = process.run(command, TIMEOUT, CLEAN | machine, ROOT, capture=True)
    assert not result.ok and "Traceback" not in result.output
    assert re.search(f"error: building the C core needs .*{lacking}", result.output)
