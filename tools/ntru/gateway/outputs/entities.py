# SPDX-License-Identifier: Apache-2.0
"""What a value is to Home Assistant: its kind of entity, its unit and classes, and its state."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ntru.gateway.pack import SUM, Value

_STATE_MAX = 255

#: For each device class, the units of RFC 8428 and RFC 8798 that imply it.
_CLASSES = {
    "apparent_power": "VA kVA",
    "area": "m2",
    "battery": "%EL",
    "conductivity": "S/m",
    "current": "A mA",
    "data_rate": "bit/s Mbit/s B/s MB/s",
    "data_size": "bit B KiB GB",
    "distance": "m mm cm km",
    "duration": "s ms min h EL",
    "energy": "J Wh kWh",
    "energy_distance": "Wh/km J/m",
    "frequency": "Hz MHz",
    "humidity": "%RH",
    "illuminance": "lx",
    "irradiance": "W/m2",
    "ph": "pH",
    "power": "W kW",
    "precipitation_intensity": "mm/h",
    "pressure": "Pa hPa",
    "reactive_energy": "vars varh kvarh",
    "reactive_power": "var kvar",
    "signal_strength": "dB dBm dBW",
    "sound_pressure": "Bspl",
    "speed": "m/s km/h m/h",
    "temperature": "Cel K",
    "voltage": "V mV",
    "volume": "m3 l",
    "volume_flow_rate": "m3/s l/s",
    "weight": "kg g",
}
_CLASS_OF = {unit: name for name, units in _CLASSES.items() for unit in units.split()}

#: Where units have several classes, a word of the value's name chooses.
_BY_NAME = (
    ("ppm", "co2", "carbon_dioxide"),
    ("ppm", "co", "carbon_monoxide"),
    ("ug/m3", r"pm2[._]?5", "pm25"),
    ("ug/m3", "pm10", "pm10"),
    ("ug/m3", "pm1", "pm1"),
    ("dB", "sound|noise", "sound_pressure"),
    ("m3 l", "water", "water"),
    ("m3 l", "gas", "gas"),
    ("m3 l", "level|tank|remaining|stored", "volume_storage"),
    ("J Wh kWh", "level|capacity|remaining|stored", "energy_storage"),
)

#: Home Assistant's spelling, where it differs.
_SPELLINGS = {
    "%EL": "%",
    "%RH": "%",
    "/100": "%",
    "Cel": "°C",
    "deg": "°",
    "EL": "s",
    "l": "L",
    "l/s": "L/s",
    "m2": "m²",
    "m3": "m³",
    "m3/s": "m³/s",
    "pH": None,
    "ug/m3": "\N{GREEK SMALL LETTER MU}g/m³",
    "W/m2": "W/m²",
}
#: Units that their class does not allow, with one that it does.
_CONVERSIONS: dict[str, tuple[str, Callable[[float], float]]] = {
    "Bspl": ("dB", lambda value: value * 10),
    "dBW": ("dBm", lambda value: value + 30),
    "J/m": ("Wh/km", lambda value: value / 3.6),
    "m/h": ("km/h", lambda value: value / 1000),
    "S/m": ("mS/cm", lambda value: value * 10),
    "vars": ("varh", lambda value: value / 3600),
}

_METER_CLASSES = ("energy", "reactive_energy", "gas", "water")
_METER_UNITS = ("Ah", "VAs", "kVAh")
#: The other classes that Home Assistant allows for a total.
_SUMMABLE = (None, "area", "data_size", "distance", "duration", "volume", "weight")
#: What the samples say of themselves. Each energy is the cost of one operation.
_DIAGNOSTIC = re.compile(
    "cycles|cost_source|dropped|energy_(estimate|transmit|handshake)|power_estimate"
)


class Entity(NamedTuple):
    component: str
    #: Its part of the discovery message.
    traits: dict[str, str]
    state: str


def _has_word(name: str, pattern: str) -> bool:
    return re.search(f"(?<![a-z0-9])({pattern})(?![a-z0-9])", name.lower()) is not None


def _classes(name: str, value: float, unit: str) -> tuple[str | None, str]:
    """The device class and the state class."""
    device_class = _CLASS_OF.get(unit)
    for units, word, chosen in _BY_NAME:
        if unit in units.split() and _has_word(name, word):
            device_class = chosen
    if device_class in _METER_CLASSES or unit in _METER_UNITS:
        # To Home Assistant a fall of an increasing total is a meter that has started again.
        may_fall = value < 0 or _has_word(name, "net|balance")
        return device_class, "total" if may_fall else "total_increasing"
    if device_class == "volume" or name.partition("[")[0].endswith(SUM):
        return device_class if device_class in _SUMMABLE else None, "total"
    return device_class, "measurement"


def describe(name: str, value: Value, unit: str | None) -> Entity:
    is_diagnostic = _DIAGNOSTIC.fullmatch(name) is not None
    traits = {"entity_category": "diagnostic"} if is_diagnostic else {}
    if isinstance(value, bool):
        return Entity("binary_sensor", traits, "ON" if value else "OFF")
    if isinstance(value, str):
        return Entity("sensor", traits, value[:_STATE_MAX])
    unit = unit or ""
    device_class, state_class = (
        (None, "measurement") if is_diagnostic else _classes(name, value, unit)
    )
    shown, state = _SPELLINGS.get(unit, unit), str(value)
    if unit in _CONVERSIONS:
        shown, convert = _CONVERSIONS[unit]
        state = f"{convert(float(value)):.15g}"
    more = {"unit_of_measurement": shown, "device_class": device_class, "state_class": state_class}
    return Entity("sensor", traits | {key: it for key, it in more.items() if it}, state)
