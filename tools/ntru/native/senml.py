# SPDX-License-Identifier: Apache-2.0
"""<ntru/senml.h> on the host."""

import ctypes
import errno
import functools
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_char_p, c_int8, c_int64, c_size_t, c_uint8, c_uint32, c_void_p
from decimal import Decimal
from typing import NamedTuple

from ntru.native import core
from ntru.native.recipe import senml as recipe  # noqa: F401

_AGE_UNKNOWN = 0xFFFFFFFF
_PAYLOAD_MAX = 16384
_TEXT = 4


class Value(NamedTuple):
    name: str
    unit: str | None
    value: Decimal | str


class _Value(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("unit", c_char_p),
        ("number", c_int64),
        ("exponent", c_int8),
        ("type", c_uint8),
        ("data", c_char_p),
        ("len", c_size_t),
    )


class _Reading(ctypes.Structure):
    _fields_ = (
        ("boot", c_uint32),
        ("sequence", c_uint32),
        ("age_ms", c_uint32),
        ("values", POINTER(_Value)),
        ("value_count", c_size_t),
    )


@functools.cache
def _library() -> ctypes.CDLL:
    library = core.library()
    library.ntru_senml_encode.argtypes = (c_void_p, c_void_p, c_size_t)
    for function in (library.ntru_senml_to_json, library.ntru_senml_wrap_payload):
        function.argtypes = (c_uint32, c_void_p, c_size_t, c_void_p, c_size_t)
    return library


def _text(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a NUL character")
    return text.encode()


def _value(value: Value) -> _Value:
    if isinstance(value.value, str):
        text = value.value.encode()
        return _Value(_text(value.name), type=_TEXT, data=text, len=len(text))
    exponent = value.value.as_tuple().exponent
    if not isinstance(exponent, int) or not -128 <= exponent <= 127:
        raise ValueError(f"{value.name}: {value.value} is not finite, or too large or small")
    mantissa = int(value.value.scaleb(-exponent))
    if not -(2**63) <= mantissa < 2**63:
        raise ValueError(f"{value.name}: {value.value} has too many digits")
    unit = None if value.unit is None else _text(value.unit)
    return _Value(_text(value.name), unit, mantissa, exponent)


def encode(
    values: Sequence[Value],
    boot: int = 1,
    sequence: int = 1,
    age_ms: int | None = 0,
) -> bytes:
    """One reading as a node encodes it. An age of None is unknown."""
    reading = _Reading(
        boot=core.uint32(boot, "boot number"),
        sequence=core.uint32(sequence, "sequence number"),
        age_ms=_AGE_UNKNOWN if age_ms is None else core.uint32(age_ms, "age"),
        values=(_Value * len(values))(*map(_value, values)),
        value_count=len(values),
    )
    out = ctypes.create_string_buffer(_PAYLOAD_MAX)
    length = _library().ntru_senml_encode(ctypes.byref(reading), out, len(out))
    if length == -errno.EINVAL:
        names = ", ".join(repr(value.name) for value in values)
        raise ValueError(
            f"a SenML name has only letters, digits and - : . / _, unlike one of {names}"
        )
    return out.raw[: core.check(length, "encode the reading")]


def _line(convert: Callable[..., int], node: int, payload: bytes) -> str:
    out = ctypes.create_string_buffer(10 * len(payload) + 64)  # as NTRU_SENML_JSON_SIZE()
    result = convert(core.uint32(node, "node id"), payload, len(payload), out, len(out))
    core.check(result, "read the payload as SenML")
    return out.value.decode("ascii")


def to_json(node: int, cbor: bytes) -> str:
    """The line that a gateway prints for this pack from this node."""
    return _line(_library().ntru_senml_to_json, node, cbor)


def wrap_payload(node: int, payload: bytes) -> str:
    """The line that a gateway prints for a payload that is no pack."""
    return _line(_library().ntru_senml_wrap_payload, node, payload)
