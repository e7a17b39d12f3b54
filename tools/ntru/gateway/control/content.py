# SPDX-License-Identifier: Apache-2.0
"""What a command says: `{"set": {NAME: VALUE}}` or `{"hex": BYTES}`, and its bytes on the link."""

import math
import re
import struct
from decimal import Decimal
from typing import Any

VALUES_MAX = 8
SIZE_MAX = 200

_BYTES, _VALUES = b"\0", b"\1"
_DECIMAL, _BOOLEAN, _TEXT = 0, 3, 4
_NAME = re.compile("[-./0-9:A-Z_a-z]+")
_INTERVALS = range(1, 86401)


def _mantissa(number: int) -> bytes:
    """In zigzag form: the low 8 bits, and then 7 bits a byte."""
    rest, low = divmod(2 * number if number >= 0 else ~(2 * number), 256)
    out = [low]
    while rest >> 7:
        out.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*out, rest])


def _decimal(name: str, number: float) -> tuple[int, bytes]:
    """A whole number never gets a negative exponent."""
    if isinstance(number, int):
        mantissa, exponent = number, 0
    elif math.isfinite(number):
        exact = Decimal(repr(number)).normalize()
        exponent = int(exact.as_tuple().exponent)
        mantissa = int(exact.scaleb(-exponent))
    else:
        raise ValueError(f"{name} is not a finite number")
    if not (-(2**63) <= mantissa < 2**63 and -128 <= exponent < 128):
        raise ValueError(f"{name} is too large or too small a number for a node")
    return exponent, _mantissa(mantissa)


def _value(name: str, value: object) -> bytes:
    if len(name) > SIZE_MAX or not _NAME.fullmatch(name):
        raise ValueError(f"{name[:40]!r} is no name: use letters, digits and - : . / _")
    if isinstance(value, bool):
        kind, exponent, data = _BOOLEAN, 0, bytes([value])
    elif isinstance(value, int | float):
        kind, (exponent, data) = _DECIMAL, _decimal(name, value)
    elif isinstance(value, str):
        if re.search("[\0\ud800-\udfff]", value):
            raise ValueError(f"{name} has a NUL, or is not valid Unicode")
        text = value.encode() + b"\0"
        kind, exponent, data = _TEXT, 0, bytes([min(len(text), 255)]) + text
    else:
        raise ValueError(f"{name} must be a number, true, false or text")
    return struct.pack("Bb", kind, exponent) + name.encode() + b"\0\0" + data


def encode(content: dict[str, Any]) -> bytes:
    """A byte for its form, and its body. Raises ValueError, with a message for its sender."""
    if content.keys() == {"set"}:
        values = content["set"]
        if not isinstance(values, dict) or not 0 < len(values) <= VALUES_MAX:
            raise ValueError(f'"set" takes 1 to {VALUES_MAX} names, each with its value')
        form, body = _VALUES, b"".join(_value(*each) for each in values.items())
    elif content.keys() == {"hex"}:
        try:
            form, body = _BYTES, bytes.fromhex(content["hex"])
        except (TypeError, ValueError):
            raise ValueError('"hex" takes two hexadecimal digits for each byte') from None
    else:
        raise ValueError('a command has either "set" or "hex", and may have "id" and "expires"')
    if not 0 < len(body) <= SIZE_MAX:
        raise ValueError(f"the command has {len(body)} bytes, and must have 1 to {SIZE_MAX}")
    return form + body


def encode_plain(content: dict[str, Any]) -> bytes | None:
    """For a node that makes no requests: its bytes, or the samples' one command. Else None."""
    if "hex" in content:
        return bytes.fromhex(content["hex"])
    seconds = content["set"].get("interval")
    if len(content["set"]) == 1 and not isinstance(seconds, bool) and seconds in _INTERVALS:
        return struct.pack(">BI", 1, int(seconds))
    return None
