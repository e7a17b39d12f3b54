# SPDX-License-Identifier: Apache-2.0
"""What a pack means by RFC 8428 and RFC 8798, from a node's bytes to JSON lines and CSV."""

import base64
import csv
import io
import json
import math
import sqlite3
from contextlib import closing

import cbor2
import pytest
from kpn_senml import SenmlPack, SenmlRecord

from ntru.gateway import pack
from ntru.gateway.outputs import formats
from ntru.gateway.reader import Reader
from ntru.gateway.store import Store
from scripts.emulators.host import senml
from tests.host.gateway.support import add_lines

BASE_LABELS = {"bs": -6, "bv": -5, "bu": -4, "bt": -3, "bn": -2}
LABELS = BASE_LABELS | {"n": 0, "u": 1, "v": 2, "vs": 3, "vb": 4, "s": 5, "t": 6}
IDENTITY = [{"n": "boot", "v": 2}, {"n": "seq", "v": 9}]
#: 2027-01-15T08:00:00Z
NOW = 1_800_000_000


def cbor(*records):
    return cbor2.dumps([{LABELS[key]: it for key, it in each.items()} for each in records])


def resolved(*records):
    return pack.parse(senml.to_json(4, cbor(*records)))


@pytest.fixture
def output(tmp_path):
    """The JSON object, and the time, quantity, value and unit of each CSV row."""

    def output(line):
        with Store(tmp_path / "gateway.db") as store:
            add_lines(store, [line if isinstance(line, str) else senml.to_json(4, line)], NOW)
            reading = store.history(4)[-1]
        rows = csv.reader(io.StringIO(formats.CSV.render([reading]).decode()))
        return json.loads(formats.to_json(reading)), [(row[6][11:19], *row[7:]) for row in rows]

    return output


@pytest.mark.parametrize(
    "times", [(0, -60, -120), (-5, NOW - 60, -120), (NOW + 1, 0, NOW - 9), (60, 0, -1)]
)
def test_the_value_is_the_newest(output, times):
    newest, middle, oldest = ({"n": "level", "t": t, "v": v} for v, t in enumerate(times))
    assert output(cbor(middle, newest, oldest))[0]["values"] == {"level": 0}


def test_each_record_has_its_time(output):
    levels = [{"n": "level", "t": t, "v": v} for v, t in enumerate((0, -90, NOW - 3600))]
    fields, rows = output(cbor({"n": "age", "u": "s", "v": 30}, *levels))
    expected = ["07:59:30", "07:58:00", "07:00:00"]
    assert [each["time"][11:19] for each in fields["records"]] == expected
    assert [row[0] for row in rows] == expected


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([{"n": "a", "bv": 7}, {"n": "b"}, {"n": "c", "v": 1}], {"a": 7, "b": 7, "c": 8}),
        ([{"n": "a", "bv": 0}], {"a": 0}),
        ([{"bn": "a", "bv": 7}, {"bn": "b", "bv": 8}], {"a": 7, "b": 8}),
        ([{"bn": "a/", "bv": 7, "bu": "V"}, {"n": "x", "v": 1}], {"a/x": 8}),
        ([{"bn": "a/", "bs": 7}, {"n": "x", "s": 1}], {"a/x:sum": 8}),
        ([{"n": "a", "bs": 90, "v": 1}, {"n": "b", "s": 5}], {"a": 1, "a:sum": 90, "b:sum": 95}),
        ([{"n": "a", "bv": 7}, {"n": "b", "s": 5}], {"a": 7, "b:sum": 5}),
        ([{"n": "a", "bv": 7, "bs": 1, "vb": False}, {"n": "b", "vs": ""}], {"a": False, "b": ""}),
        ([{"n": "a", "bv": 20.1, "v": 0.1}], {"a": 20.2}),
        ([{"n": "a", "bv": 2**60, "v": 1}], {"a": 2**60 + 1}),
        ([{"n": "a"}], {}),
    ],
)
def test_a_missing_field_counts_as_zero(records, expected):
    assert [each[:2] for each in resolved(*records).records] == list(expected.items())


def test_base_fields_leave_the_identity_alone():
    parsed = resolved({"bs": 5, "bv": 0.5}, {"n": "boot", "v": 1.5}, {"n": "seq", "v": 8.5})
    assert (parsed.boot, parsed.seq, parsed.records) == (2, 9, [])


@pytest.mark.parametrize(
    ("unit", "summed"),
    [("W", "J"), ("A", "C"), ("l/s", "l"), ("var", "vars"), ("kW", "kW*s"), ("Cel", "Cel*s")],
)
def test_a_sum_is_in_its_unit_times_seconds(output, unit, summed):
    fields, rows = output(cbor({"bu": unit, "n": "pump", "v": 3, "s": 1800}))
    assert fields["units"] == {"pump": unit, "pump:sum": summed}
    assert [row[3] for row in rows] == [unit, summed]


def test_one_name_with_several_units_is_several_series(output):
    place = [{"u": "lat", "v": 59.3}, {"u": "lon", "v": 18.1}, {"u": "lat", "t": -9, "v": 59.2}]
    fields, rows = output(cbor({"bn": "buoy", "v": 3}, *place, {"n": "2", "u": "m", "v": 1}))
    assert fields["values"] == {"buoy": 3, "buoy[lat]": 59.3, "buoy[lon]": 18.1, "buoy2": 1}
    assert fields["units"] == {"buoy[lat]": "lat", "buoy[lon]": "lon", "buoy2": "m"}
    assert [row[3] for row in rows] == ["", "lat", "lon", "lat", "m"]


@pytest.mark.parametrize(
    ("unit", "seconds"), [("s", 90), ("ms", 0.09), ("min", 5400), ("h", 324e3)]
)
def test_an_age_counts_in_its_unit(unit, seconds):
    parsed = resolved({"n": "age", "u": unit, "v": 90})
    assert (parsed.age, parsed.has_age, parsed.records) == (seconds, True, [])


@pytest.mark.parametrize("unit", ["d", "a", "count"])
def test_an_age_in_another_unit_is_a_measurement(unit):
    parsed = resolved({"n": "age", "u": unit, "v": 12})
    assert (parsed.age, parsed.has_age, parsed.records) == (0, False, [("age", 12, unit, 0)])


def test_a_value_that_json_cannot_hold_costs_nothing_else(output):
    payload = cbor(*IDENTITY, {"bn": "p/", "n": "ph", "v": math.nan}, {"n": "ec", "v": 1.5})
    fields, rows = output(payload)
    assert (fields["boot"], fields["seq"], fields["values"]) == (2, 9, {"p/ec": 1.5})
    assert base64.b64decode(fields["original"]) == payload and "payload" not in fields
    assert [row[1:3] for row in rows] == [("p/ec", "1.5"), ("original", fields["original"])]


@pytest.mark.parametrize(
    ("bad", "good", "names"),
    [
        ({"bv": math.inf}, {"bv": 0}, ["text", "after"]),
        ({"bu": 5}, {"bu": "m"}, ["number", "after"]),
        ({"bt": math.nan}, {"bt": 0}, ["after"]),
        ({"bn": "a b"}, {"bn": ""}, ["after"]),
        ({"bv": 1.7e308}, {"bv": 0}, ["text", "after"]),
    ],
)
def test_no_record_is_resolved_against_a_base_that_is_lost(bad, good, names):
    between = [{"n": "number", "u": "V", "v": 1e308}, {"n": "text", "vs": "on"}]
    parsed = resolved(*IDENTITY, bad, *between, good | {"n": "after", "v": 1})
    assert (parsed.seq, [each.name for each in parsed.records]) == (9, names)
    assert parsed.original


@pytest.mark.parametrize("payload", [b"", b"\xfb\xff\x00 raw"])
def test_a_payload_that_is_no_senml_comes_through_a_line(output, payload):
    fields, rows = output(senml.wrap_payload(4, payload))
    assert (base64.b64decode(fields["payload"]), fields["values"]) == (payload, {})
    assert [row[1] for row in rows] == ["payload"]


def test_a_stored_line_that_does_not_resolve_still_opens(output, tmp_path):
    output(cbor(*IDENTITY))
    line = '[{"bn":"node-4:","bs":"none","n":"x","v":1}]'
    with closing(sqlite3.connect(tmp_path / "gateway.db")) as db, db:
        db.execute("UPDATE readings SET senml = ?", (line,))
    with Reader(tmp_path / "gateway.db") as reader:
        assert reader.history(4)[0].payload == line.encode()


def test_a_pack_from_the_library_of_kpn(output):
    written = SenmlPack("")
    written.base_value, written.base_sum, written.base_time = 20.5, 1000, NOW - 600
    for record in (
        SenmlRecord("boot", value=2),
        SenmlRecord("seq", value=9),
        SenmlRecord("heater", unit="W", sum=4600, time=NOW - 60),
        SenmlRecord("air", unit="Cel", value=21.7, time=NOW - 60),
        SenmlRecord("air", unit="Cel", value=19.25, time=NOW - 120),
        SenmlRecord("probe", value=math.nan),
        SenmlRecord("open", value=True),
    ):
        written.add(record)
    fields, rows = output(written.to_cbor())
    assert (fields["boot"], fields["seq"], fields["values"]["air"]) == (2, 9, 21.7)
    assert [row for row in rows if row[1] in ("heater", "heater:sum", "air", "open")] == [
        ("07:59:00", "heater:sum", "4600", "J"),
        ("07:59:00", "air", "21.7", "Cel"),
        ("07:58:00", "air", "19.25", "Cel"),
        ("07:50:00", "open", "true", ""),
    ]
