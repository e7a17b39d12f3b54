# SPDX-License-Identifier: Apache-2.0

from decimal import Decimal

import pytest

from scripts.demo import readings_file
from scripts.demo.readings_file import BadReadings, Reading

HEAD = "temperature,humidity\n"


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "readings.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return readings_file.load(path)

    return load


@pytest.mark.parametrize(
    "content",
    [
        HEAD + "21.5,40\n-3.2,81.1\n",
        "\ufefftemperature,humidity\r\n21.5,40\r\n-3.2,81.1",
        "temperature,humidity\r21.5,40\r-3.2,81.1\r",
        "sep=;\nTemperature;Humidity;\n21,5;40;\n;;\n-3,2;81,1;\n",
        "humidity\ttemperature\n40\t+21.50\n8.11E1\t\N{MINUS SIGN}3.2\n",
        'Cellar, week 3\n\ntime, temperature, humidity\n"1, 2", "21,5", 40\n3, -3.2, 81.1\n',
        "Temperature (°C),Humidity [%RH]\n21.495,40\n-3.204,81.1\n",
    ],
)
def test_files_as_people_save_them(load, content):
    assert load(content) == [
        Reading(Decimal("21.5"), Decimal(40)),
        Reading(Decimal("-3.2"), Decimal("81.1")),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("temperature (°F),humidity\n70,40\n", "in degrees Celsius"),
        ("temperature,humidity,temperature\n1,2,3\n", "two columns are called temperature"),
        (HEAD, "no readings"),
        (HEAD + "1,2\n\nNaN,2\n", "line 4: temperature is 'NaN'"),
        (HEAD + "1\n", "line 2: humidity is ''"),
        (HEAD + "125.01,2\n", "from -40 to 125"),
        (HEAD + "1,1e999\n", "from 0 to 100"),
        (HEAD + '"1; quit",2\n', "give a bare number"),
        (HEAD + "21,5,40,2\n", "line 2: more cells than the header"),
        (b"PK\3\4", "workbook"),
        (HEAD + "1,2\n" * 101, "at most 100"),
        pytest.param("\n" * 100_001, "larger than", id="huge"),
    ],
)
def test_the_message_names_the_cause(load, content, cause):
    with pytest.raises(BadReadings, match=r"readings\.csv") as raised:
        load(content)
    assert cause in str(raised.value)


def test_the_limits_themselves_are_allowed(load):
    assert len(load(HEAD + "-40,0\n125,100\n" * 50)) == 100


def test_a_missing_file(tmp_path):
    with pytest.raises(BadReadings, match="No such file"):
        readings_file.load(tmp_path / "absent.csv")
