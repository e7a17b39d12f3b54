# SPDX-License-Identifier: Apache-2.0
"""<ntru/senml.h> on the host."""

import errno
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from ntru.native import core


class Value(NamedTuple):
    name: str
    unit: str | None
    value: Decimal | str


def _text(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a NUL character")
    return text.encode() + b"\0"


def _value(value: Value) -> core.CData:
    if isinstance(value.value, str):
        text = value.value.encode()
        return core.struct(
            "ntru_value",
            name=_text(value.name),
            type=core.lib.NTRU_VALUE_TEXT_,
            data=text,
            len=len(text),
        )
    exponent = value.value.as_tuple().exponent
    if not isinstance(exponent, int) or not -128 <= exponent <= 127:
        raise ValueError(f"{value.name}: {value.value} is not finite, or too large or small")
    mantissa = int(value.value.scaleb(-exponent))
    if not -(2**63) <= mantissa < 2**63:
        raise ValueError(f"{value.name}: {value.value} has too many digits")
    unit = core.ffi.NULL if value.unit is None else _text(value.unit)
    return core.struct(
        "ntru_value", name=_text(value.name), unit=unit, number=mantissa, exponent=exponent
    )


def encode(
    values: Sequence[Value],
    boot: int = 1,
    sequence: int = 1,
    age_ms: int | None = 0,
) -> bytes:
    """One reading as a node encodes it. An age of None is unknown."""
    each = [_value(value) for value in values]
    reading = core.struct(
        "ntru_senml_reading",
        boot=core.uint32(boot, "boot number"),
        sequence=core.uint32(sequence, "sequence number"),
        age_ms=core.lib.NTRU_SENML_AGE_UNKNOWN if age_ms is None else core.uint32(age_ms, "age"),
        values=core.ffi.new("struct ntru_value[]", [value[0] for value in each]),
        value_count=len(values),
    )
    out = core.buffer(core.lib.NTRU_LINK_PAYLOAD_MAX)
    length = core.lib.ntru_senml_encode(reading, out, len(out))
    if length == -errno.EINVAL:
        names = ", ".join(repr(value.name) for value in values)
        raise ValueError(
            f"a SenML name has only letters, digits and - : . / _, unlike one of {names}"
        )
    return core.read(out, core.check(length, "encode the reading"))


def _line(convert: Callable[..., int], node: int, payload: bytes) -> str:
    out = core.ffi.new("char[]", 10 * len(payload) + 64)  # as NTRU_SENML_JSON_SIZE()
    result = convert(core.uint32(node, "node id"), payload, len(payload), out, len(out))
    core.check(result, "read the payload as SenML")
    return core.text(out)


def to_json(node: int, cbor: bytes) -> str:
    """The line that a gateway prints for this pack from this node."""
    return _line(core.lib.ntru_senml_to_json, node, cbor)


def wrap_payload(node: int, payload: bytes) -> str:
    """The line that a gateway prints for a payload that is no pack."""
    return _line(core.lib.ntru_senml_wrap_payload, node, payload)
