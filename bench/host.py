# SPDX-License-Identifier: Apache-2.0
"""A gateway's decryption on this x86-64 machine: ours and libntru's, timed turn by turn."""

import ctypes
import functools
import os
import platform
import random
import re
import statistics
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import rows
from bench.measure import TAPE, longest_message
from bench.peers import driver, recipes
from bench.rows import Key, Row, WrongResult
from bench.targets import HOST, HOST_PEER
from ntru.native import cbuild
from scripts.emulators import api, firmware
from scripts.emulators.native import Native
from scripts.env import Unavailable

ROUNDS = 2001
SHARED = ("-O2", "-fPIC", "-shared")


class _Call(ctypes.Structure):
    _fields_ = (
        ("function", ctypes.c_void_p),
        ("arguments", ctypes.c_size_t * 6),
        ("result", ctypes.c_int),
    )


@dataclass
class _Decryption:
    """A call that can be repeated, and must write `message` to `out` each time."""

    key: Key
    library: Path
    call: _Call
    out: int
    message: bytes
    workspace: int
    sizes: tuple[int, int]
    buffers: object  # keeps alive what the arguments point to

    def read(self, instrument: str) -> int:
        ctypes.memset(self.out, 0, len(self.message))
        value = int(getattr(_stopwatch(), instrument)(ctypes.byref(self.call)))
        if self.call.result < 0 or ctypes.string_at(self.out, len(self.message)) != self.message:
            raise WrongResult(f"{self.key}: gave another message")
        return value


class _Recorder(Native):
    """Remembers its last call."""

    def call(self, function: str, *arguments: int) -> int:
        self.last = _bind(self._library, function, arguments)
        return super().call(function, *arguments)


def _bind(library: ctypes.CDLL, function: str, arguments: Sequence[int]) -> _Call:
    return _Call(ctypes.cast(library[function], ctypes.c_void_p), tuple(arguments))


@functools.cache
def _stopwatch() -> ctypes.CDLL:
    source = Path(__file__).with_name("stopwatch.c")
    library = ctypes.CDLL(str(cbuild.build("stopwatch.so", [source], cbuild.Options(), SHARED)))
    library.stopwatch_ticks.restype = library.stopwatch_stack.restype = ctypes.c_uint64
    return library


def _ours() -> _Decryption:
    target = _Recorder(cbuild.Options(sets=(HOST.set,)))
    workspace = target.call_pointer("harness_workspace_size")
    library, generator = api.Api(target), random.Random(HOST.set)
    private = library.keygen(HOST.set, generator.randbytes(TAPE))
    public = library.export(private, private=True)
    message = generator.randbytes(longest_message(HOST.set))
    ciphertext = library.encrypt(public, message, generator.randbytes(TAPE))
    library.decrypt(private, ciphertext)
    call, sizes = target.last, (len(public), len(ciphertext))
    path = Path(target._library._name)
    return _Decryption(HOST, path, call, call.arguments[4], message, workspace, sizes, target)


def _cpu(field: str) -> str:
    found = re.search(rf"^{field}\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


def _libntru_assembly(name: str) -> Path:
    """Its multi-buffer hashes, which a Perl script writes."""
    output = recipes.libntru_folder() / f"{name}-mb-x86_64.s"
    if not output.exists():
        partial = output.with_suffix(f".{os.getpid()}")
        command = ["perl", str(output.with_suffix(".pl")), "elf", str(partial)]
        try:
            subprocess.run(command, env={**os.environ, "CC": "cc", "ASM": "cc -c"}, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise Unavailable(f"libntru's assembly needs perl: {error}") from error
        partial.replace(output)
    return output


def _libntru() -> _Decryption:
    """As its Makefile builds it: with every instruction set that it uses and this CPU has."""
    recipe = recipes.libntru(HOST.set, bare_metal=False)
    simd = [f"-m{name}" for name in ("ssse3", "avx2") if name in _cpu("flags").split()]
    files = [*recipe.files, *(map(_libntru_assembly, ("sha1", "sha256")) if simd else ())]
    flags = (*SHARED, "-std=gnu11", *simd, *recipe.flags)
    path = cbuild.build("libntru.so", files, cbuild.Options(), flags, ["-Wl,-z,noexecstack"])
    library = ctypes.CDLL(str(path))
    room = driver.KEYS, driver.CIPHERTEXT, driver.SECRET
    keys, ciphertext, secret = buffers = [ctypes.create_string_buffer(size) for size in room]
    if library.peer_keygen(keys) or library.peer_encrypt(keys, ciphertext, secret):
        raise WrongResult(f"{HOST_PEER}: could not encrypt")
    call = _bind(library, "peer_decrypt", [ctypes.addressof(buffer) for buffer in buffers])
    sizes = library.peer_public_size(), library.peer_ciphertext_size()
    return _Decryption(HOST_PEER, path, call, call.arguments[2], secret.raw, 0, sizes, buffers)


def measure() -> list[Row]:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise Unavailable("the host comparison needs Linux on x86-64")
    both = _libntru(), _ours()
    turns = [[side.read("stopwatch_ticks") for side in both] for _ in range(ROUNDS)]
    return [
        Row(
            **side.key._asdict(),
            cycles=int(statistics.median(ticks)),
            ram_bytes=(stack := side.read("stopwatch_stack")) + side.workspace,
            flash_bytes=firmware.flash_bytes(side.library),
            source=rows.SOURCES["host"],
            platform=f"{_cpu('model name')}, {rows.compiler('cc')}",
            stack_bytes=stack,
            public_key_bytes=side.sizes[0],
            ciphertext_bytes=side.sizes[1],
        )
        for side, *ticks in zip(both, *turns, strict=True)
    ]
