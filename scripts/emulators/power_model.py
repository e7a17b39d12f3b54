# SPDX-License-Identifier: Apache-2.0
"""A board's "ntru,power-model", read from its devicetree source without Zephyr."""

from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Any

from ntru import dts
from scripts.emulators import board_source

BOARDS = Path(__file__).resolve().parents[2] / "boards" / "ntru"
#: The board whose currents stand for each modelled core.
BOARD_OF = {"cortex-m0": "ntru_stm32f072b_disco", "cortex-m4": "ntru_nrf52840dk"}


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
        return _model(_node(board_source.read(path)))
    except OSError as error:
        hint = f"give a devicetree file, or {' or '.join(boards())}"
        raise BadPowerModel(f"{path}: {error.strerror}; {hint}") from error
    except ValueError as error:
        raise BadPowerModel(error) from error
    except (BadPowerModel, dts.DTError) as error:
        raise BadPowerModel(f"{path}: {error}") from error


def _node(tree: dts.DT) -> dts.Node:
    nodes = list(tree.node_iter())
    # Other kinds of node have a clock-frequency too.
    if sum(not node.props.keys().isdisjoint(_NAMES - {"clock-frequency"}) for node in nodes) > 1:
        raise BadPowerModel("several nodes give its figures; give a build's zephyr/zephyr.dts")
    for node in nodes:
        if "ntru,power-model" in dts.compatibles(node):
            return node
    raise BadPowerModel('no node is compatible with "ntru,power-model"')


def _model(node: dts.Node) -> PowerModel:
    values: dict[str, Any] = {}
    for field in fields(PowerModel):
        name = field.name.replace("_", "-")
        if name in node.props:
            is_text = field.type is str
            values[field.name] = node.props[name].to_string() if is_text else _number(node, name)
        if field.default is MISSING and not values.get(field.name):
            raise BadPowerModel(f"the power model needs {name}")
    for name in node.props.keys() - _NAMES - {"compatible", "status", "phandle"}:
        raise BadPowerModel(f"a power model has no property {name!r}")
    return PowerModel(**values)


def _number(node: dts.Node, name: str) -> int:
    try:
        number: int = node.props[name].to_num(signed=True)
    except dts.DTError:
        number = -1
    if number < 0:
        text = str(node.props[name]).partition("=")[2].strip(' ";')
        raise BadPowerModel(
            f"{name} is {text[:40]!r}; give a plain number in <>, or a build's zephyr/zephyr.dts"
        )
    return number
