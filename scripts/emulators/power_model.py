# SPDX-License-Identifier: Apache-2.0
"""A board's "ntru,power-model", read from its devicetree source without Zephyr."""

import re
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Any

BOARDS = Path(__file__).resolve().parents[2] / "boards" / "ntru"
MAX_BYTES = 1_000_000

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_TOKEN = re.compile(rf'/\*.*?(?:\*/|\Z)|//[^\n]*|{_STRING}|[{{}};]|[^{{}};"/]+|.', re.DOTALL)
_CELL = re.compile(r"<\s*(?:DT_FREQ_([KM])\(\s*([1-9]\d*)\s*\)|(0[xX][\da-fA-F]+|0|[1-9]\d*))\s*>")


class BadPowerModel(Exception):
    """The message names the file and the cause."""


@dataclass(frozen=True)
class PowerModel:
    """The binding's properties. A figure that the board leaves out is 0."""

    supply_microvolt: int
    clock_frequency: int
    run_microamp: int
    run_source: str
    send_microamp: int = 0
    receive_microamp: int = 0
    link_bytes_per_second: int = 0
    link_source: str = "no source given"
    radio_send_microamp: int = 0
    radio_receive_microamp: int = 0
    radio_source: str = "no source given"
    flash_microamp: int = 0
    flash_write_ns_per_byte: int = 0
    flash_erase_us_per_page: int = 0
    flash_source: str = "no source given"
    idle_nanoamp: int = 0
    idle_source: str = "no source given"
    sleep_nanoamp: int = 0
    sleep_source: str = "no source given"

    def joules(self, microamp: float, seconds: float) -> float:
        return self.supply_microvolt * microamp * seconds / 1e12

    def run_joules(self, cycles: float) -> float:
        return self.joules(self.run_microamp, cycles / self.clock_frequency)

    def send_joules(self, count: float) -> float:
        rate = self.link_bytes_per_second
        return self.joules(self.send_microamp, count / rate) if rate else 0

    def describe(self) -> str:
        return (
            f"{self.run_microamp / 1e3:g} mA at {self.supply_microvolt / 1e6:g} V and "
            f"{self.clock_frequency / 1e6:g} MHz ({self.run_source})"
        )


_NAMES = {field.name.replace("_", "-") for field in fields(PowerModel)}


def boards() -> list[str]:
    return sorted(path.stem for path in BOARDS.glob("*/*.dts"))


def load(board: str) -> PowerModel:
    """The model of one of the module's boards, or the one in a devicetree file."""
    path = BOARDS / board / f"{board}.dts" if board in boards() else Path(board)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise BadPowerModel(f"larger than {MAX_BYTES} bytes")
        return _model(_properties(data.decode("utf-8-sig")))
    except OSError as error:
        hint = f"give a devicetree file, or {' or '.join(boards())}"
        raise BadPowerModel(f"{path}: {error.strerror}; {hint}") from error
    except UnicodeDecodeError as error:
        raise BadPowerModel(f"{path}: not UTF-8 text") from error
    except BadPowerModel as error:
        raise BadPowerModel(f"{path}: {error}") from error


def _properties(text: str) -> dict[str, str]:
    """Those of the power model's node. A devicetree library would need the SoC's includes."""
    nodes: list[dict[str, str]] = []
    unclosed: list[dict[str, str]] = []
    statement: list[str] = []
    for token in _TOKEN.findall(text):
        if token == "{":
            nodes.append({})
            unclosed.append(nodes[-1])
        elif token == "}":
            del unclosed[-1:]
        elif token == ";" and unclosed:
            name, _, value = "".join(statement).partition("=")
            unclosed[-1][name.strip()] = value.strip()
        if token in "{};":
            statement.clear()
        elif not token.startswith(("/*", "//")):
            statement.append(token)

    # Other kinds of node have a clock-frequency too.
    if sum(not node.keys().isdisjoint(_NAMES - {"clock-frequency"}) for node in nodes) > 1:
        raise BadPowerModel("several nodes give its figures; give a build's zephyr/zephyr.dts")
    for node in nodes:
        if node.get("compatible") == '"ntru,power-model"':
            return node
    raise BadPowerModel('no node is compatible with "ntru,power-model"')


def _model(properties: dict[str, str]) -> PowerModel:
    values: dict[str, Any] = {}
    for field in fields(PowerModel):
        name = field.name.replace("_", "-")
        if name in properties:
            text = properties[name]
            values[field.name] = text.strip('"') if field.type is str else _number(name, text)
        if field.default is MISSING and not values.get(field.name):
            raise BadPowerModel(f"the power model needs {name}")
    for name in properties.keys() - _NAMES - {"compatible", "status", "phandle", ""}:
        raise BadPowerModel(f"a power model has no property {name!r}")
    return PowerModel(**values)


def _number(name: str, text: str) -> int:
    cell = _CELL.fullmatch(text) if len(text) < 40 else None
    if cell is None:
        raise BadPowerModel(
            f"{name} is {text[:40]!r}; give a plain number in <>, or a build's zephyr/zephyr.dts"
        )
    return int(cell[3], 0) if cell[3] else int(cell[2]) * (1000 if cell[1] == "K" else 1000_000)
