# SPDX-License-Identifier: Apache-2.0
"""Reads a SenML pack in JSON (RFC 8428), as a gateway prints one for each reading.

- A time below 2^28 is relative to the reading's, which is its arrival less its `age`.
- Under a base value or base sum, a missing `v` or `s` counts as 0. But a record with only a sum
  gets no value from an earlier base value, and a text or a boolean gets no sum.
- A record of base fields alone has no value, unless its base holds for no later record.
- A sum is the value NAME:sum, in the unit times seconds: J for W, and kW*s where that has no name.
"""

import base64
import json
import math
import re
from decimal import Decimal
from typing import Any, NamedTuple

Value = bool | int | float | str

#: Ends the name of a record that holds a SenML sum.
SUM = ":sum"

_NAME = re.compile(r"node-(0|[1-9][0-9]{0,9}):([-./0-9:A-Z_a-z]*)")
#: What most nodes send: `boot`, `seq`, and then values with no base fields, times or escapes.
_PLAIN = re.compile(
    r'\[\{"bn":"node-(?:0|[1-9][0-9]{0,8}|[1-3][0-9]{9}):","n":"boot","v":(0|[1-9][0-9]{0,8})\}'
    r',\{"n":"seq","v":(0|[1-9][0-9]{0,8})\}'
    r'(?:,\{"n":"[-./0-9:A-Z_a-z]*"(?:,"u":"[ !#-\[\]-~]*")?,"'
    r'(?:v":-?(?:0|[1-9][0-9]{0,19})(?:\.[0-9]+)?(?:e-[0-9]+)?'
    r'|vs":"[ !#-\[\]-~]*"|vb":(?:true|false))\})*\]'
)
_UINT32_MAX = 0xFFFFFFFF
#: SenML takes a time from here on as seconds since 1970, and a lower one as relative to now.
_ABSOLUTE_TIME = 2**28
_YEAR_9999 = 253_370_764_800
_BASE = {"bn": "", "bu": None, "bt": 0, "bv": None, "bs": None}
_REGULAR = frozenset(("n", "u", "v", "vs", "vb", "vd", "s", "t", "ut"))
#: The units of time in RFC 8428 and RFC 8798.
_MILLISECONDS = {None: 1000, "s": 1000, "ms": 1, "min": 60_000, "h": 3_600_000}
#: A unit times seconds, where that has a name which dropping "/s" does not give.
_TIMES_SECONDS = {
    "W": "J",
    "A": "C",
    "VA": "VAs",
    "var": "vars",
    "m/s2": "m/s",
    "/": "s",
    "1/s": "count",
    "Hz": "count",
}


class Record(NamedTuple):
    """One value, with the pack's base fields applied and the node's prefix taken off its name."""

    name: str
    value: Value
    unit: str | None
    #: SenML's time; 0 for that of the reading.
    time: float = 0

    def moment(self, reading: float) -> float:
        """Seconds since 1970, given those of the reading."""
        return self.time if self.time >= _ABSOLUTE_TIME else reading + self.time

    def when(self, reading: float | None) -> float | None:
        """The same, or None if it is unknown or on no calendar."""
        if reading is None and self.time < _ABSOLUTE_TIME:
            return None
        return on_calendar(self.moment(reading or 0))


class Pack(NamedTuple):
    node: int
    #: Together they tell a reading from all others of its node. None if either is missing.
    boot: int | None
    seq: int | None
    #: Seconds from measuring to sending; None if the node does not know, and 0 without `has_age`.
    age: float | None
    #: All but the three above.
    records: list[Record]
    has_age: bool = False
    #: What the node sent, if that was no SenML.
    payload: bytes | None = None
    #: What the node sent, if a part of it is missing from `records`.
    original: bytes | None = None


def on_calendar(seconds: float) -> float | None:
    return seconds if 0 <= seconds < _YEAR_9999 else None


def parse(line: str) -> Pack:
    """Raises ValueError unless `line` is a pack whose names all belong to one node."""
    try:
        return _resolve(json.loads(line), line)
    except (TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError("not a SenML pack") from error


def numbers_if_plain(line: str) -> tuple[int, int] | None:
    """The `boot` and `seq` that `parse()` would find, in a tenth of its time; None if in doubt."""
    plain = _PLAIN.fullmatch(line)
    return plain and (int(plain[1]), int(plain[2]))


def _resolve(pack: Any, line: str) -> Pack:
    if type(pack) is not list or not pack:
        raise ValueError("not a SenML pack")
    payload, original = _bytes(pack[0].get("payload")), _bytes(pack[-1].get("original"))
    base: dict[str, Any] = _BASE
    nodes = set()
    records = []
    own: dict[str, Record] = {}
    for index, fields in enumerate(pack, 1):
        if not base.keys().isdisjoint(fields):
            base = {key: fields.get(key, old) for key, old in base.items()}
        named = _NAME.fullmatch(base["bn"] + fields.get("n", ""))
        if named is None:
            raise ValueError("a name does not start with node-ID:, or has a forbidden character")
        node, name = named.groups()
        nodes.add(node)
        if _REGULAR.isdisjoint(fields) and (
            original or not name or not _stands_alone(fields, pack[index : index + 1])
        ):
            continue
        for record in _records(name, fields, base):
            if not _is_finite(record):
                original = original or line.encode()
            elif name in ("boot", "seq", "age") and name not in own and _is_own(record):
                own[name] = record
                if "s" not in fields:
                    break
            else:
                records.append(record)
    if len(nodes) != 1 or int(node) > _UINT32_MAX:
        raise ValueError("the names are not those of one node")

    has_age = "age" in own
    age = _seconds(own.pop("age")) if has_age else 0
    boot = seq = None
    if len(own) == 2:
        boot, seq = int(own["boot"].value), int(own["seq"].value)
    else:
        records = [*own.values(), *records]
    return Pack(int(node), boot, seq, age, records, has_age, payload, original)


def _stands_alone(fields: dict[str, Any], following: list[Any]) -> bool:
    """Whether a record of base fields alone has a number that no later record can use."""
    numbers = fields.keys() & {"bv", "bs"}
    return bool(numbers) and all(numbers <= each.keys() for each in following)


def _records(name: str, fields: dict[str, Any], base: dict[str, Any]) -> list[Record]:
    """The value and the sum of one SenML record (RFC 8428, 4.5)."""
    unit = fields.get("u", base["bu"])
    unit = None if unit is None else _text(unit)
    time = _add(base["bt"], fields["t"]) if "t" in fields else _number(base["bt"])
    value = _value(fields, base["bv"])
    records = [] if value is None else [Record(name, value, unit, time)]
    if "s" in fields or (base["bs"] is not None and not isinstance(value, str | bool)):
        records.append(
            Record(name + SUM, _add(base["bs"], fields.get("s", 0)), _summed(unit), time)
        )
    return records


def _summed(unit: str | None) -> str | None:
    if not unit:
        return None
    return _TIMES_SECONDS.get(unit) or (unit[:-2] if unit.endswith("/s") else f"{unit}*s")


def _is_finite(record: Record) -> bool:
    """A base and a number can add up to more than a float holds."""
    value = record.value
    return math.isfinite(record.time) and (type(value) is not float or math.isfinite(value))


def _is_own(record: Record) -> bool:
    """Whether it is the samples' record of that name, and not some measurement."""
    name, value, unit, _ = record
    if isinstance(value, str | bool):
        return name == "age" and value == "unknown"
    if name == "age":
        return unit in _MILLISECONDS and value >= 0
    return name in ("boot", "seq") and 0 <= value <= _UINT32_MAX and value % 1 == 0


def _seconds(age: Record) -> float | None:
    if isinstance(age.value, str):
        return None
    scale = _MILLISECONDS[age.unit]
    return age.value if scale == 1000 else float(age.value) * scale / 1000


def _value(fields: dict[str, Any], base: float | None) -> Value | None:
    if "v" in fields:
        return _add(base, fields["v"])
    if "vs" in fields:
        return _text(fields["vs"])
    if "vd" in fields:
        return _text(fields["vd"])
    if "vb" in fields:
        if not isinstance(truth := fields["vb"], bool):
            raise ValueError("vb is not a boolean")
        return truth
    # A record may have a sum in place of a value, and then an earlier base value is not for it.
    if base is None or ("bv" not in fields and ("s" in fields or "bs" in fields)):
        return None
    return _number(base)


def _add(base: float | None, number: float) -> float:
    """In decimal, as they were written: 20.1 and 0.1 make 20.2."""
    if base is None or base == 0:
        return _number(number)
    total = Decimal(str(_number(base))) + Decimal(str(_number(number)))
    whole = type(base) is type(number) is int and abs(total) < 1e27
    return int(total) if whole else float(total)


def _number(number: float) -> float:
    if not math.isfinite(number):
        raise ValueError("a number is not finite")
    return +number


def _bytes(text: str | None) -> bytes | None:
    """From base64url with no padding."""
    if text is None:
        return None
    return base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)


def _text(text: str) -> str:
    text.encode()  # half of a surrogate pair is no text
    return text
