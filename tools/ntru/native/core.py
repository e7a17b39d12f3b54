# SPDX-License-Identifier: Apache-2.0
"""The C core, and what every call to it needs.

`core.lib` has the functions, enum values and integer macros of the headers in api.h, and `core.ffi`
their types. The first use of either loads the core, and raises BuildError if it cannot.
"""

import errno
import functools
import importlib.util
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ntru.native import BuildError

#: A pointer, array or struct of cffi's.
CData = Any

MODULE = "ntru.native._core"
FILE = "_core.abi3.so"


class NtruError(OSError):
    """The core refused; `errno` is the value that its header documents."""


@functools.cache
def _module() -> Any:
    """The one that the package carries; in a checkout, a fresh build."""
    path = Path(__file__).with_name(FILE)
    if not path.exists():
        from ntru.native import recipe  # A wheel has no need of it, and leaves it out.

        path = recipe.build(MODULE, FILE)
    spec = importlib.util.spec_from_file_location(MODULE, path)
    assert spec
    try:
        return importlib.util.module_from_spec(spec)
    except ModuleNotFoundError:
        raise
    except ImportError as error:
        raise BuildError(error) from None


def __getattr__(name: str) -> Any:
    if name not in ("ffi", "lib"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(_module(), name))


def check(result: int, action: str) -> int:
    """Pass a length on, or raise for a negative errno value."""
    if result < 0:
        raise NtruError(-result, f"cannot {action}: {os.strerror(-result)}")
    return result


def made(pointer: CData, what: str) -> CData:
    """Pass on the result of a constructor."""
    if not pointer:
        raise OSError(f"there is too little memory for {what}")
    return pointer


def uint32(value: int, what: str) -> int:
    """Refuse what does not fit, with a message that names it."""
    if not 0 <= value <= 0xFFFFFFFF:
        raise ValueError(f"{what} {value} is outside 0 to {0xFFFFFFFF}")
    return value


def buffer(size: int) -> CData:
    """Zeroed bytes for C to write to."""
    return _module().ffi.new("uint8_t[]", size)


def read(pointer: CData, length: int) -> bytes:
    return bytes(_module().ffi.buffer(pointer, length))


def text(pointer: CData) -> str:
    """A C string."""
    return str(_module().ffi.string(pointer), "ascii")


def written(function: Callable[..., int], *arguments: object, size: int, action: str) -> bytes:
    """Call a function that ends in an output and its size, and returns the length that it used."""
    out = buffer(size)
    return read(out, check(function(*arguments, out, size), action))


def struct(tag: str, /, **members: object) -> CData:
    """A pointer to a new struct, which keeps alive what its members point to, bytes included."""
    ffi = _module().ffi
    kept = {
        name: ffi.from_buffer("uint8_t[]", value) if isinstance(value, bytes) else value
        for name, value in members.items()
    }
    return ffi.gc(ffi.new(f"struct {tag} *", kept), lambda _: kept.clear())


class Context:
    """A workspace and a source of random bytes, for one thread."""

    def __init__(self, random: Callable[[int], bytes] = os.urandom) -> None:
        ffi = _module().ffi

        def fill(out: CData, length: int) -> int:
            ffi.buffer(out, length)[:] = random(length)
            return 0

        self._raised: list[BaseException] = []
        self.pointer = self.struct("ntru_ctx", workspace=struct("ntru_workspace"), random=fill)

    def struct(self, tag: str, /, **members: object) -> CData:
        """As struct(). A function becomes a callback, and is not given the first argument, `user`.

        If one raises, C sees -EIO, and rethrow() has the exception.
        """
        ffi, raised = _module().ffi, self._raised
        fields = dict(ffi.typeof(f"struct {tag}").fields)

        def callback(kind: Any, function: Callable[..., object]) -> CData:
            return ffi.callback(
                kind,
                lambda _user, *arguments: function(*arguments),
                error=-errno.EIO if kind.result.cname == "int" else None,
                onerror=lambda _kind, error, _trace: raised.append(error),
            )

        for name, value in members.items():
            if callable(value) and not isinstance(value, ffi.CData):
                members[name] = callback(fields[name].type, value)
        return struct(tag, **members)

    def rethrow(self) -> None:
        """Raise what a callback raised during the last call, if anything."""
        if self._raised:
            raise self._raised.pop()

    def check(self, result: int, action: str) -> int:
        self.rethrow()
        return check(result, action)
