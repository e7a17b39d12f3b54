# SPDX-License-Identifier: Apache-2.0
"""The list of devices, as spreadsheets save it."""

import pytest

from ntru.fleet import devices

CLEAN = 'id,name\n7,Cold room\n1001,"Küche, Süd; ""2"""\n'
DEVICES = [(7, "Cold room"), (1001, 'Küche, Süd; "2"')]
NAME = '"Küche, Süd; ""2"""'

SAVED = {
    "excel utf-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "excel": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "unicode text": f"id\tname\r\n7\tCold room\r\n1001\t{NAME}\r\n".encode("utf-16"),
    "semicolons": f"sep=;\nid;name\n7,00;Cold room\n1.001;{NAME}".encode(),
    "title": f"Node,,\n,,\nSite 4,,\n{CLEAN},,\n\nTotal,2\n".encode(),
    "columns": f",Name ,Floor,Node ID,\n,Cold room,1,007,\n,{NAME},2,0x3E9,\n".encode(),
    "row numbers": f"No,node_id,name\n1,7,Cold room\n2,1001,{NAME}\n".encode(),
    "as text": f'id,name\n\'007,"Cold\nroom"\n="1001",{NAME}\n'.encode(),
    "spaces": f'id, name\n 7 , Cold\N{NO-BREAK SPACE}room \n"1,001", {NAME}\n'.encode(),
    "two pages": f"id,name\n7.0,Cold room\nid,name\n1001,{NAME}\n".encode(),
}


def read(tmp_path, data, encoding=None):
    (tmp_path / "devices.csv").write_bytes(data)
    return devices.read(tmp_path / "devices.csv", encoding)


@pytest.mark.parametrize("how", SAVED)
def test_every_way_of_saving_reads_the_same(tmp_path, how):
    sheet = read(tmp_path, SAVED[how])
    assert sheet.devices == DEVICES
    assert bool(sheet.warnings) == (how in ("excel", "title"))


@pytest.mark.parametrize("order", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark(tmp_path, order):
    sheet = read(tmp_path, CLEAN.encode(order))
    assert sheet.devices == DEVICES and "--encoding" in sheet.warnings[-1]
    assert read(tmp_path, "id,name\n1,屋根\n".encode(order), order) == ([(1, "屋根")], [])


@pytest.mark.parametrize("encoding", ["utf-8", "UTF8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_named_encoding_may_have_a_mark(tmp_path, encoding):
    data = CLEAN.encode("utf-8-sig" if "8" in encoding else encoding)
    assert read(tmp_path, data, encoding) == (DEVICES, [])
    with pytest.raises(ValueError, match=f"not in {encoding}"):
        read(tmp_path, CLEAN.encode("cp1252"), encoding)


def test_another_code_page(tmp_path):
    data = "id,name\n1,Склад\n".encode("cp1251")
    assert "--encoding" in read(tmp_path, data).warnings[0]
    assert read(tmp_path, data, "cp1251") == ([(1, "Склад")], [])


@pytest.mark.parametrize("other", ["Sensor ID", "sensor_id", "SensorId", "Label"])
def test_a_column_that_might_have_been_meant_is_named(tmp_path, other):
    sheet = read(tmp_path, f"{other},id,name,Grid\n5,1,a,b".encode())
    assert sheet.devices == [(1, "a")]
    assert [f"not {other!r}" in each for each in sheet.warnings] == [True]


def test_names_are_optional(tmp_path):
    assert read(tmp_path, b"id\n1\n2") == ([(1, ""), (2, "")], [])
    assert "no names" in read(tmp_path, b"id,room\n1,a").warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no row has a heading"),
        ("1,a\n2,b\n", "no row has a heading"),
        ("PK\3\4", "workbook"),
        ("id,name\n", "no device"),
        ("id,ID\n1,2\n", "the columns 'id' and 'ID'"),
        ("Site 4\nID;Name;Device ID\n1;a;5001\n", "the columns 'ID' and 'Device ID'"),
        ("Node,node_id\n1,2\n", "the columns 'Node' and 'node_id'"),
        ("id\n1\n\n0x1\n", "line 4: node 1 is already on line 2"),
        ("id,name\n,a\n", "line 2: the id ''"),
        ("id\n-1\n", "not a whole number"),
        ("id\n1.5\n", "not a whole number"),
        ("id\n2A\n", "not a whole number"),
        ("id\n1.000\n", "two meanings"),
        ("id\n1.23457E+09\n", "lost digits"),
        ("id\n4294967296\n", "above"),
        ("id,name\n1,Cold, dark\n", "line 2: more cells"),
        ("id,name,\n1,Cold, dark\n", "line 2: more cells"),
        ('id,name\n1,"open\n2,b\n', "line 2: a quote"),
        ("id,name\n1,\x1b[2J\n", "control character"),
        (f"id,name\n1,{'x' * 129}\n", "longer than 128"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, cause):
    with pytest.raises(ValueError, match=r"devices\.csv: ") as caught:
        read(tmp_path, text.encode())
    assert cause in str(caught.value)


def test_the_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "ROWS_MAX", 2)
    with pytest.raises(ValueError, match="more than 2 devices"):
        read(tmp_path, b"id\n1\n2\n3\n")
    with pytest.raises(ValueError, match="larger than 32 MB"):
        read(tmp_path, bytes(devices.SIZE_MAX + 1))
