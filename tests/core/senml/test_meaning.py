# SPDX-License-Identifier: Apache-2.0
"""The SenML code, against Python's own readers and writers of CBOR and JSON."""

import base64
import errno
import json
import math
import random
import struct
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import cbor2
import pytest

from ntru.native import core
from scripts.emulators.host import senml
from scripts.emulators.host.senml import Value

BASE_NAME, VERSION, NAME, UNIT, VALUE, STRING, BOOLEAN, DATA = -2, -1, 0, 1, 2, 3, 4, 8
VALUES = [Value("temperature", "Cel", Decimal("-3.20")), Value("humidity", "%RH", Decimal("81.1"))]


def converted(pack, node=7):
    line = senml.to_json(node, pack if isinstance(pack, bytes) else cbor2.dumps(pack))
    assert line.isascii() and line.isprintable()
    return json.loads(line, parse_float=Decimal)


def test_a_reading_is_plain_cbor():
    pack = senml.encode([*VALUES, Value("cost_source", None, "model")], 3, 9, 1500)
    assert cbor2.loads(pack) == [
        {NAME: "boot", VALUE: 3},
        {NAME: "seq", VALUE: 9},
        {NAME: "age", UNIT: "s", VALUE: Decimal("1.5")},
        {NAME: "temperature", UNIT: "Cel", VALUE: Decimal("-3.2")},
        {NAME: "humidity", UNIT: "%RH", VALUE: Decimal("81.1")},
        {NAME: "cost_source", STRING: "model"},
    ]
    assert cbor2.dumps(cbor2.loads(pack), canonical=True) == pack


def test_the_line_of_a_reading():
    assert senml.to_json(7, senml.encode(VALUES, age_ms=None)) == (
        '[{"bn":"node-7:","n":"boot","v":1},{"n":"seq","v":1},{"n":"age","vs":"unknown"},'
        '{"n":"temperature","u":"Cel","v":-3.20},{"n":"humidity","u":"%RH","v":81.1}]'
    )


def test_decimals_arrive_exactly():
    generator = random.Random(1)
    numbers = [Decimal(text) for text in ("0", "0.00", "-0.05", f"{2**63 - 1}", f"{-(2**63)}e-128")]
    for _ in range(500):
        mantissa = generator.randrange(-(2**63), 2**63) >> generator.randrange(64)
        numbers.append(Decimal(f"{mantissa}e{generator.randint(-30, 30)}"))
    for number in numbers:
        assert converted(senml.encode([Value("x", None, number)]))[-1]["v"] == number


def float_text(bits):
    head = {2: b"\xf9", 4: b"\xfa", 8: b"\xfb"}[len(bits)]
    return senml.to_json(1, b"\x81\xa1\x02" + head + bits).rpartition(":")[2][:-2]


def reads_as(layout, text):
    try:
        return struct.pack(layout, float(text))
    except OverflowError:
        return None


@pytest.mark.parametrize("layout", [">e", ">f", ">d"])
def test_a_float_gives_the_shortest_decimal_that_reads_back(layout):
    generator, size = random.Random(2), struct.calcsize(layout)
    fraction = {2: 10, 4: 23, 8: 52}[size]
    exponents = range(1, 2 ** (8 * size - 1 - fraction) - 1, 13 if size == 8 else 1)
    edges = [((each << fraction) + step).to_bytes(size) for each in exponents for step in (-1, 0)]
    for bits in [(1).to_bytes(size), *edges, *(generator.randbytes(size) for _ in range(500))]:
        if not math.isfinite(value := struct.unpack(layout, bits)[0]):
            continue
        number = Decimal(text := float_text(bits))
        assert reads_as(layout, text) == bits
        if value % 1 == 0 and abs(value) < 2**32:
            assert text == f"{value:.0f}"
        elif size == 8:
            assert number == Decimal(repr(value))
        elif (digits := len(number.normalize().as_tuple().digits)) > 1:
            for rounding in (ROUND_FLOOR, ROUND_CEILING):
                assert reads_as(layout, Context(digits - 1, rounding).plus(number)) != bits


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        (">f", "0.31"),
        (">f", "-21.7"),
        (">f", "1790000128"),
        (">e", "0.1"),
        (">e", "4112"),
        (">e", "0"),
        (">d", "0.1"),
        (">d", "1790000000000"),
        (">d", "1e23"),
        (">d", "5e-324"),
        (">d", "17976931348623157e292"),
    ],
)
def test_a_float_reads_as_it_was_written(layout, text):
    assert float_text(struct.pack(layout, float(text))) == text


@pytest.mark.parametrize(
    "text",
    ['"},{"n":"forged', "a\\", "two\r\nlines", "\0\x1b[2J\x7f", "°C \u2028 \U0001f321", "%s%n", ""],
)
def test_text_stays_text(text):
    assert converted([{NAME: "note", UNIT: text, STRING: text}]) == [
        {"bn": "node-7:", "n": "note", "u": text, "vs": text}
    ]


def test_a_node_cannot_name_another():
    pack = [
        {BASE_NAME: "node-8:", NAME: "a", VALUE: 1},
        {BASE_NAME: "", NAME: "node-8:a", VALUE: 2},
    ]
    assert [record["bn"] for record in converted(pack)] == ["node-7:node-8:", "node-7:"]


def test_other_types_of_value():
    pack = [{VERSION: 10, BOOLEAN: True, "mine": 1}, {DATA: b"\xfb\xff"}, {VALUE: 2**64 - 1}]
    assert converted(pack) == [
        {"bn": "node-7:", "bver": 10, "vb": True},
        {"vd": "-_8"},
        {"v": 2**64 - 1},
    ]


def test_longer_forms_of_cbor_mean_the_same():
    assert converted(bytes.fromhex("9f bf 1802 190005 ff ff")) == converted([{VALUE: 5}])


def test_secondary_units_and_the_labels_of_json():
    pack = [{"bver": 26, "n": "rain", "u": "mm/h", "v": 2, "mine": {"a": [1]}}]
    assert converted(pack) == [{"bn": "node-7:", "bver": 26, "n": "rain", "u": "mm/h", "v": 2}]


BAD_RECORDS = {
    "NaN": {NAME: "x", VALUE: math.nan},
    "an infinity": {NAME: "x", VALUE: -math.inf},
    "null": {NAME: "x", VALUE: None},
    "no map": [1, [2]],
    "a quote in a name": {NAME: 'a"b', VALUE: 1},
    "two values": {VALUE: 1, STRING: "1"},
    "a field twice": bytes.fromhex("a2 0201 0202"),
    "text for a number": {VALUE: "1"},
    "an unknown label": {9: 1},
    "a field that must be understood": {VALUE: 1, "mine_": 1},
    "a value in an extension": {NAME: "x", "vlo": "3:0"},
    "a huge exponent": {VALUE: Decimal("1e400")},
    "a huge integer": {VALUE: 2**70},
    "overlong UTF-8": bytes.fromhex("a1 03 62 c0a2"),
    "a surrogate": bytes.fromhex("a1 03 63 eda080"),
    "half a character": bytes.fromhex("a1 03 61 c3"),
}


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("case", BAD_RECORDS)
def test_a_bad_record_costs_no_other_and_is_kept(case, place):
    bad = BAD_RECORDS[case]
    records = [cbor2.dumps({NAME: name, VALUE: 1}) for name in "ab"]
    records.insert(place, bad if isinstance(bad, bytes) else cbor2.dumps(bad))
    pack = b"\x83" + b"".join(records)
    assert converted(pack) == [
        {"bn": "node-7:", "n": "a", "v": 1},
        {"n": "b", "v": 1, "original": base64url(pack)},
    ]


REFUSED = {
    "nothing": b"",
    "no record": [],
    "an empty record": [{}],
    "no record that is good": [{VALUE: math.nan}],
    "no array": {VALUE: 1},
    "a byte after the pack": cbor2.dumps([{VALUE: 1}]) + b"\0",
    "a label with no value": bytes.fromhex("81 bf 02 ff"),
    "a later version": [{VALUE: 1}, {VERSION: 11, VALUE: 1}],
    "nesting": b"\x81\xa1\x61x" + b"\x81" * 5000 + b"\0",
    "a length past the end": bytes.fromhex("9b ffffffffffffffff a10201"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_is_not_senml_is_wrapped(case):
    payload = REFUSED[case] if isinstance(REFUSED[case], bytes) else cbor2.dumps(REFUSED[case])
    with pytest.raises(core.NtruError) as caught:
        converted(payload)
    assert caught.value.errno == errno.EBADMSG
    line = senml.wrap_payload(7, payload)
    assert json.loads(line) == [{"bn": "node-7:", "payload": base64url(payload)}]


@pytest.mark.parametrize("name", ["", "air temperature", 'a"', "température", "a\0b"])
def test_the_node_refuses_a_name_that_the_gateway_would(name):
    with pytest.raises(ValueError, match=r"SenML name|NUL"):
        senml.encode([Value(name, None, Decimal(1))])


@pytest.mark.parametrize("number", ["NaN", "Infinity", "1e200", str(2**63)])
def test_a_number_that_does_not_fit_is_refused(number):
    with pytest.raises(ValueError, match="pressure"):
        senml.encode([Value("pressure", None, Decimal(number))])
