# SPDX-License-Identifier: Apache-2.0
"""A board's "ntru,power-model", read without Zephyr, and the price that it puts on each state."""

from dataclasses import MISSING, astuple, dataclass, fields
from pathlib import Path
from typing import Any

from ntru import dts
from scripts.emulators import board_source

_ROOT = Path(__file__).resolve().parents[2]
#: The files that hold a model, by the name of their board or chip.
FILES = {path.stem: path for path in _ROOT.glob("boards/ntru/*/*.dts")}
FILES |= {path.stem.removesuffix("_power"): path for path in _ROOT.glob("dts/ntru/*_power.dtsi")}
FILES["ntru_nrf52840dk"] = FILES["nrf52840"]
#: The board whose currents stand for each modelled core.
BOARD_OF = {"cortex-m0": "ntru_stm32f072b_disco", "cortex-m4": "ntru_nrf52840dk"}


class BadPowerModel(Exception):
    """The message names the file and the cause."""


@dataclass(frozen=True)
class Usage:
    """What a chip did in some stretch of time."""

    cycles: float = 0
    #: Seconds.
    idle: float = 0
    asleep: float = 0
    off: float = 0
    radio_sending: float = 0
    radio_listening: float = 0
    #: How often it left its deep sleep.
    wakes: float = 0
    #: Bytes: on the link, on the console, and in flash.
    sent: float = 0
    received: float = 0
    printed: float = 0
    written: float = 0
    erased: float = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def __mul__(self, times: float) -> "Usage":
        return Usage(*(each * times for each in astuple(self)))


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
    flash_page_bytes: int = 2048
    flash_source: str = "no source given"
    idle_nanoamp: int = 0
    idle_source: str = "no source given"
    sleep_nanoamp: int = 0
    wake_microseconds: int = 0
    sleep_source: str = "no source given"
    off_nanoamp: int = 0
    off_source: str = "no source given"

    def _spells(self, usage: Usage) -> list[tuple[str, float, float]]:
        """Each thing that was done: its heading, its seconds and its microamperes."""
        needs = {
            "send-microamp": usage.sent + usage.printed,
            "link-bytes-per-second": usage.sent + usage.received + usage.printed,
            "radio-send-microamp": usage.radio_sending,
            "radio-receive-microamp": usage.radio_listening,
            "idle-nanoamp": usage.idle,
            "sleep-nanoamp": usage.asleep,
            "off-nanoamp": usage.off,
        }
        for name, amount in needs.items():
            if amount and not getattr(self, name.replace("-", "_")):
                raise BadPowerModel(f"the power model needs {name}")
        byte = 1 / (self.link_bytes_per_second or 1)
        pages = usage.erased / (self.flash_page_bytes or 1)
        spells = [
            ("computing", usage.cycles / self.clock_frequency, self.run_microamp),
            ("line", usage.sent * byte, self.send_microamp),
            ("line", usage.received * byte, self.receive_microamp or self.send_microamp),
            ("radio", usage.radio_sending, self.radio_send_microamp),
            ("radio", usage.radio_listening, self.radio_receive_microamp),
            ("console", usage.printed * byte, self.send_microamp),
            ("flash", usage.written * self.flash_write_ns_per_byte / 1e9, self.flash_microamp),
            ("flash", pages * self.flash_erase_us_per_page / 1e6, self.flash_microamp),
            ("idle", usage.idle, self.idle_nanoamp / 1000),
            ("waking", usage.wakes * self.wake_microseconds / 1e6, self.run_microamp),
            ("sleep", usage.asleep, self.sleep_nanoamp / 1000),
            ("off", usage.off, self.off_nanoamp / 1000),
        ]
        return [spell for spell in spells if spell[1]]

    def seconds(self, usage: Usage, heading: str | None = None) -> float:
        return sum(it for name, it, _ in self._spells(usage) if heading in (None, name))

    def price(self, usage: Usage) -> dict[str, float]:
        """Joules, under each heading that has any."""
        joules: dict[str, float] = {}
        for name, seconds, microamp in self._spells(usage):
            joules[name] = joules.get(name, 0) + self.joules(microamp, seconds)
        return joules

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
    return sorted(FILES)


def load(board: str) -> PowerModel:
    """The model of one of the module's boards or chips, or the one in a devicetree file."""
    path = FILES.get(board, Path(board))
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
