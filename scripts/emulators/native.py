# SPDX-License-Identifier: Apache-2.0
"""The core as a shared library on this machine: an api.Target."""

import ctypes
from collections.abc import Sequence
from pathlib import Path

from ntru.native import cbuild
from scripts.emulators.api import HARNESS


class Library:
    """Of these files alone."""

    def __init__(
        self, files: Sequence[Path], options: cbuild.Options, flags: Sequence[str] = ("-O2",)
    ) -> None:
        libraries = ["-lmbedcrypto"] if options.hash == "psa" else []
        path = cbuild.build("core.so", files, options, (*flags, "-fPIC", "-shared"), libraries)
        self._library = ctypes.CDLL(str(path))
        self._buffers: list[ctypes.Array[ctypes.c_char]] = []

    def call(self, function: str, *arguments: int) -> int:
        return self._call(ctypes.c_int, function, arguments)

    def call_pointer(self, function: str, *arguments: int) -> int:
        return self._call(ctypes.c_size_t, function, arguments)

    def _call(self, result: type, function: str, arguments: Sequence[int]) -> int:
        entry = self._library[function]
        entry.restype = result
        return int(entry(*map(ctypes.c_size_t, arguments)))

    def put(self, data: bytes, *, aligned: bool = False, constant: bool = False) -> int:
        before = b"" if aligned else b"\0"
        self._buffers.append(ctypes.create_string_buffer(before + data))
        return ctypes.addressof(self._buffers[-1]) + len(before)

    def get(self, address: int, length: int) -> bytes:
        return ctypes.string_at(address, length)

    def release(self) -> None:
        self._buffers.clear()


class Native(Library):
    """The core with the harness of api.py."""

    def __init__(
        self, options: cbuild.Options, flags: Sequence[str] = ("-O2",), files: Sequence[Path] = ()
    ) -> None:
        super().__init__([HARNESS, *files, *cbuild.sources()], options, flags)
