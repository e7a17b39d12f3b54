# SPDX-License-Identifier: Apache-2.0
"""encrypt and decrypt."""

import os
import random
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from ntru.keys import keyfiles
from ntru.native import cbuild, core
from scripts.env import ROOT

BATCH = 256 * 1024


def at_once(function, key, data):
    """ntru_seal() or ntru_open(), as a device calls them."""
    context, call = core.Context(), getattr(core.lib, function)
    arguments = (context.pointer, key, data, len(data))
    return core.written(call, *arguments, size=2 * len(data) + 4096, action=function)


@pytest.mark.parametrize("size", [0, 1, 1024, 1025, BATCH - 1, BATCH, BATCH + 1, 2 * BATCH])
def test_files_agree_with_a_device(ntru, size):
    data = random.Random(size).randbytes(size)
    ntru("keygen", "key")
    key = keyfiles.read(Path("key"))
    Path("data").write_bytes(data)
    assert ntru("encrypt", "-k", "key", "data", "--json").json["bytes_read"] == size
    assert at_once("ntru_open", key.struct, Path("data.ntru").read_bytes()) == data
    Path("theirs.ntru").write_bytes(at_once("ntru_seal", key.public_struct, data))
    assert ntru("decrypt", "-k", "key", "theirs.ntru", "--json").json["bytes_written"] == size
    assert Path("theirs").read_bytes() == data
    assert Path("theirs").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", cbuild.ALL_SETS)
def test_every_set(ntru, name):
    fingerprint = ntru("keygen", "key", "--set", name, "--json").json["fingerprint"]
    ntru("pubkey", "key", "-o", "public")
    assert ntru("encrypt", "-k", "public", "public").code == 0
    facts = ntru("inspect", "public.ntru", "--json").json
    assert facts == {"kind": "encrypted data", "set": name, "key_id": fingerprint[:8]}
    assert ntru("decrypt", "-k", "key", "public.ntru", "-o", "-").out == Path("public").read_bytes()


def flipped(at):
    return lambda data: data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


@pytest.mark.parametrize("name", ["ees443ep1", "sntrup761"])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (flipped(0), "not made by ntru encrypt"),
        (flipped(4), "later version"),
        (flipped(9), "the data is for the"),
        (flipped(100), "altered"),
        (flipped(-1), "altered"),
        (lambda data: data[:7], "cut short"),
        (lambda data: data[:100], "cut short"),
        (lambda data: data[:-1040], "cut short"),
        (lambda data: data[: -257 * 1040], "cut short"),
        (lambda data: data + b"\n", "extended"),
        (lambda data: data[:-3120] + data[-2080:-1040] + data[-3120:-2080] + data[-1040:], "alt"),
    ],
)
def test_damaged_data_gives_no_file(ntru, name, spoil, cause):
    ntru("keygen", "key", "--set", name)
    Path("data").write_bytes(bytes(BATCH + 1024))
    Path("bad").write_bytes(spoil(ntru("encrypt", "-k", "key", "data", "-o", "-").out))
    Path("out").write_text("old")
    ran = ntru("decrypt", "-k", "key", "bad", "-o", "out", "--force")
    assert ran.code == 1 and cause in ran.err
    assert sorted(os.listdir()) == ["bad", "data", "key", "out"]
    assert Path("out").read_text() == "old"
    assert ntru("decrypt", "-k", "key", "bad", "-o", "-").code == 1


def test_nothing_is_overwritten_by_mistake(ntru):
    ntru("keygen", "key")
    ntru("pubkey", "key", "-o", "public")
    Path("data").write_text("mine")
    ntru("encrypt", "-k", "key", "data")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "data exists" in ntru("decrypt", "-k", "key", "data.ntru").err
    assert "private one is needed" in ntru("decrypt", "-k", "public", "data.ntru").err
    for output in ("key", "data"):
        assert "also an input" in ntru("encrypt", "-k", "key", "data", "-o", output, "--force").err
    assert ntru("decrypt", "-k", "key", "data").code == 2
    assert ntru("encrypt", "-k", "key", "data", "-o", "-", "--json").code == 2
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


def test_memory_does_not_grow_with_the_file(ntru):
    ntru("keygen", "key")
    with open("data", "wb") as file:
        file.truncate(16 << 20)
    tracemalloc.start()
    try:
        assert ntru("encrypt", "-k", "key", "data").code == 0
        assert ntru("decrypt", "-k", "key", "data.ntru", "-o", "back").code == 0
        assert tracemalloc.get_traced_memory()[1] < 4 << 20
    finally:
        tracemalloc.stop()
    assert Path("back").read_bytes() == bytes(16 << 20)


def test_a_pipeline(ntru):
    ntru("keygen", "key")
    data = random.Random(0).randbytes(3 * BATCH + 5)
    done = subprocess.run(
        [
            "sh",
            "-c",
            '"$0" -m ntru encrypt -k key - | "$0" -m ntru decrypt -k key -',
            sys.executable,
        ],
        env={**os.environ, "PYTHONPATH": str(ROOT / "tools")},
        input=data,
        capture_output=True,
    )
    assert (done.returncode, done.stdout == data) == (0, True), done.stderr
