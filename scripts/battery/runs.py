# SPDX-License-Identifier: Apache-2.0
"""What a run of samples/battery_node showed: from Renode, or from the record of an earlier one."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path

from scripts.battery.lifetime import Habits
from scripts.emulators.power_model import Usage
from scripts.emulators.sample_build import Failed

RECORDED = Path(__file__).with_name("recorded")
INTERVAL = 60


@dataclass(frozen=True)
class Board:
    name: str
    target: str
    chip: str
    link: str
    meter: str
    #: The offset and the mask of the store that raises the sample's done-gpios.
    done: tuple[int, int]


BOARDS = {
    board.name: board
    for board in (
        Board("nucleo_l073rz", "nucleo_l073rz", "stm32l073", "a UART", "Stm32L0", (0x18, 1 << 8)),
        Board("nrf52840dk", "nrf52840dk/nrf52840", "nrf52840", "Bluetooth", "Nrf52", (0x508, 8)),
    )
}
DEFAULT = BOARDS["nucleo_l073rz"]


@dataclass(frozen=True)
class Run:
    habits: Habits
    #: For how many seconds each peripheral was on, in `habits.reading` and in `habits.between`.
    on_for_reading: dict[str, float]
    on_between: dict[str, float]
    #: The mean watts that the node itself reported, with CONFIG_NTRU_NODE_COSTS.
    reported: float | None = None

    def left_on(self) -> list[str]:
        """What drew current while the node had nothing to do."""
        between = self.habits.between
        span = between.idle + between.asleep + between.off
        found = [name for name, seconds in self.on_between.items() if seconds > span / 1000]
        return sorted(found) + (["the core's clock"] if between.idle > span / 1000 else [])

    def save(self, path: Path) -> None:
        text = json.dumps(dataclasses.asdict(self))
        rounded = json.loads(text, parse_float=lambda number: float(f"{float(number):.5g}"))
        path.write_text(json.dumps(rounded, indent=2, sort_keys=True) + "\n")


def path_of(board: Board, switches_off: bool) -> Path:
    return RECORDED / f"{board.name}{'.off' if switches_off else ''}.json"


def recorded(board: Board, switches_off: bool = False) -> Run:
    if not (path := path_of(board, switches_off)).exists():
        raise Failed(f"there is no record of such a run of {board.name}, so it needs Zephyr")
    fields = json.loads(path.read_text())
    habits = Habits(**{name: Usage(**usage) for name, usage in fields.pop("habits").items()})
    return Run(habits, **fields)
