# SPDX-License-Identifier: Apache-2.0
"""The known answers on a 64-bit Arm host, such as a Raspberry Pi, under qemu-user."""

import ctypes
import struct
import subprocess
from pathlib import Path

import pytest

from ntru.native import cbuild
from scripts.emulators.api import HARNESS, Api
from scripts.env import ROOT, debian
from tests.support import vectors

pytestmark = pytest.mark.full

TARGET = "aarch64-linux-gnu"
CALL, PUT, GET = range(3)


class Remote:
    """An api.Target in the process of remote.c."""

    def __init__(self, process):
        self._process = process
        self._memory = self._free = self._result()

    def _result(self):
        return struct.unpack("<Q", self._process.stdout.read(8))[0]

    def _ask(self, *words, data=b""):
        self._process.stdin.write(struct.pack("<9Q", *words, *[0] * (9 - len(words))) + data)
        self._process.stdin.flush()

    def call(self, function, *arguments):
        return ctypes.c_int32(self.call_pointer(function, *arguments)).value

    def call_pointer(self, function, *arguments):
        self._ask(CALL, self.put(f"{function}\0".encode()), *arguments)
        return self._result()

    def put(self, data, *, aligned=False, constant=False):
        address = (self._free + 7) // 8 * 8 + (not aligned)
        self._free = address + len(data)
        self._ask(PUT, address, len(data), data=data)
        assert self._result() == len(data)
        return address

    def get(self, address, length):
        self._ask(GET, address, length)
        data = self._process.stdout.read(length)
        assert self._result() == length
        return data

    def release(self):
        self._free = self._memory


@pytest.fixture(scope="module")
def api():
    debian.require("clang", "qemu-user", *debian.AARCH64)
    files = [Path(__file__).with_name("remote.c"), HARNESS, *cbuild.sources()]
    options = cbuild.Options(cbuild.ALL_SETS)
    flags = (f"--target={TARGET}", "-O2", "-Werror")
    program = cbuild.build("remote", files, options, flags, ("-rdynamic",), "clang")
    assert b"ntru_toeplitz_leaf" in program.read_bytes()

    command = ["qemu-aarch64", "-L", f"/usr/{TARGET}", program]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Api(Remote(process))


@pytest.mark.parametrize("folder", [vectors.OURS, vectors.REFERENCE], ids=["ours", "reference"])
@pytest.mark.parametrize("name", cbuild.SETS)
def test_known_answers(api, name, folder):
    if not folder.is_relative_to(ROOT) and not folder.is_dir():
        pytest.skip("../shared/vectors/sves is absent")
    assert vectors.failures(api, folder / f"{name}.json") == []


@pytest.mark.parametrize("name", cbuild.SNTRUP_SETS)
def test_streamlined_ntru_primes_known_answers(api, name):
    assert vectors.failures(api, ROOT / f"tests/core/sntrup/known_answers/{name}.json") == []
