# SPDX-License-Identifier: Apache-2.0
"""The C core as a shared library, and what every call to it needs."""

import ctypes
import errno
import functools
import os
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_uint8, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from ntru.native import cbuild, recipe, structs
from ntru.native.recipe import LINK_FOLDERS as LINK_FOLDERS
from ntru.native.recipe import LINK_SYMBOLS as LINK_SYMBOLS
from ntru.native.recipe import SHARED as SHARED

_BYTES = (c_void_p, c_size_t)
_PROTOTYPES: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "ntru_set_at": (c_void_p, c_size_t),
    "ntru_set_by_name": (c_void_p, c_char_p),
    "ntru_set_info": (POINTER(structs.SetInfo), c_void_p),
    "ntru_keygen": (c_int, c_void_p, c_void_p, c_void_p, *_BYTES),
    "ntru_public_key_import": (c_int, c_void_p, *_BYTES),
    "ntru_public_key_export": (c_int, c_void_p, c_int, *_BYTES),
    "ntru_private_key_import": (c_int, c_void_p, c_void_p, *_BYTES),
    "ntru_public_key_import_raw": (c_int, c_void_p, c_void_p, *_BYTES),
    "ntru_private_key_import_raw": (c_int, c_void_p, c_void_p, c_void_p, *_BYTES),
    "ntru_seal_begin": (c_int, c_void_p, c_void_p, c_void_p, *_BYTES),
    "ntru_seal_chunk": (c_int, c_void_p, *_BYTES, c_bool, *_BYTES),
    "ntru_open_begin": (c_int, c_void_p, c_void_p, c_void_p, *_BYTES),
    "ntru_open_chunk": (c_int, c_void_p, *_BYTES, c_bool, *_BYTES),
    "ntru_kem_decapsulate": (c_int, c_void_p, c_void_p, *_BYTES, c_void_p),
    "ntru_aead_encrypt": (c_int, c_void_p, c_void_p, *_BYTES, *_BYTES, c_void_p),
    "ntru_aead_decrypt": (c_int, c_void_p, c_void_p, *_BYTES, *_BYTES, c_void_p),
    "ntru_record_open": (c_int, *_BYTES, c_int, c_size_t),
    "ntru_record_close": (c_int, c_void_p, c_int, c_size_t),
    "ntru_link_drop_name": (c_char_p, c_int),
    "ntru_link_send": (c_int, c_void_p, c_void_p, *_BYTES, *_BYTES),
    "ntru_link_receive": (c_int, c_void_p, c_void_p, *_BYTES, c_void_p, *_BYTES),
    "ntru_session_event_name": (c_char_p, c_int),
    "ntru_session_node_poll": (c_int, c_void_p, c_void_p),
    "ntru_session_node_receive": (c_int, c_void_p, *_BYTES),
    "ntru_session_gateway_receive": (c_int, c_void_p, *_BYTES),
    "ntru_session_gateway_forget": (None, c_void_p, c_uint32),
    "ntru_frame_write": (c_int, *_BYTES, structs.PutFn, c_void_p),
    "ntru_frame_read": (c_int, c_void_p, c_uint8),
    "ntru_provision_node_read": (c_int, c_void_p, *_BYTES),
    "ntru_provision_node_write": (c_int, c_void_p, *_BYTES),
    "ntru_provision_seed_write": (c_int, c_void_p, *_BYTES),
    "ntru_provision_gateway_read": (c_int, c_void_p, c_void_p, *_BYTES),
    "ntru_provision_gateway_find": (c_int, c_void_p, c_uint32, c_void_p),
    "ntru_provision_gateway_write": (c_int, *_BYTES, *_BYTES, *_BYTES),
}


class NtruError(OSError):
    """The core refused; `errno` is the value that its header documents."""


def check(result: int, action: str) -> int:
    """Pass a length on, or raise for a negative errno value."""
    if result < 0:
        raise NtruError(-result, f"cannot {action}: {os.strerror(-result)}")
    return result


def uint32(value: int, what: str) -> int:
    """Refuse what ctypes would silently wrap."""
    if not 0 <= value <= 0xFFFFFFFF:
        raise ValueError(f"{what} {value} is outside 0 to {0xFFFFFFFF}")
    return value


@functools.cache
def library() -> ctypes.CDLL:
    """The one that the package carries; in a checkout, a fresh build. Raises cbuild.BuildError."""
    carried = Path(__file__).with_name(recipe.NAME)
    try:
        core = ctypes.CDLL(str(carried if carried.exists() else recipe.build()))
    except OSError as error:
        raise cbuild.BuildError(error) from None
    for name, (result, *arguments) in _PROTOTYPES.items():
        function = getattr(core, name)
        function.restype, function.argtypes = result, arguments
    for mirror in structs.Mirror.__subclasses__():
        if ctypes.sizeof(mirror) != _layout(core, mirror.__name__):
            raise cbuild.BuildError(f"structs.{mirror.__name__} does not match its C header")
    return core


def _layout(core: ctypes.CDLL, name: str) -> int:
    return c_size_t.in_dll(core, f"ntru_layout_{name}").value


def constant(name: str) -> int:
    """A value that layout.c exports."""
    return _layout(library(), name)


def guarded(callback: Callable[..., int], raised: list[BaseException]) -> Callable[..., int]:
    """Wrap a callback for C. ctypes would swallow its exception and return rubbish, even 0."""

    def call(*arguments: object) -> int:
        try:
            return callback(*arguments)
        except BaseException as error:
            raised.append(error)
            return -errno.EIO

    return call


class Context:
    """A workspace and a source of random bytes, for one thread."""

    def __init__(self, random: Callable[[int], bytes] = os.urandom) -> None:
        def fill(_user: int | None, out: int, length: int) -> int:
            (c_uint8 * length).from_address(out)[:] = list(random(length))
            return 0

        self.raised: list[BaseException] = []
        self._workspace = (ctypes.c_uint64 * (constant("workspace") // 8 + 1))()
        callback = structs.RandomFn(guarded(fill, self.raised))
        self.pointer = ctypes.pointer(structs.Ctx(ctypes.addressof(self._workspace), callback))

    def rethrow(self) -> None:
        """Raise what a guarded callback raised during the last call, if anything."""
        if self.raised:
            raise self.raised.pop()

    def check(self, result: int, action: str) -> int:
        self.rethrow()
        return check(result, action)
