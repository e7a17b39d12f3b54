# SPDX-License-Identifier: Apache-2.0
"""Energy by operation and battery life, projected from what a node's readings say they cost.

A record called energy_OPERATION holds the joules of doing that once. The samples call that of
sealing `energy_estimate`. `power_estimate` holds the watts of the whole node, its sleep included.
"""

import argparse
import itertools
import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple, TypeGuard

from ntru.gateway.reader import Reading

DAY = 86_400
PREFIX = "energy_"
POWER = "power_estimate"
_RENAMED = {"estimate": "seal"}


class Battery(NamedTuple):
    """The defaults are a CR2032."""

    battery_mah: float = 225
    battery_volts: float = 3
    #: Between readings, for a node that does not report its power.
    sleep_ua: float | None = None


class Operation(NamedTuple):
    name: str
    #: None for the time between readings.
    joules_each: float | None
    #: None until the node's interval is known.
    joules_a_day: float | None


class Projection(NamedTuple):
    interval: float | None
    operations: list[Operation]
    days: float | None


def _positive(text: str) -> float:
    try:
        if 1e-6 <= (value := float(text)) <= 1e9:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive number, such as 2.5")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the live page's battery projection")
    texts = (
        "a node's capacity, in mAh (default: %(default)s)",
        "its voltage (default: %(default)s)",
        "what a node draws between readings, in microamperes, if it does not report its power",
    )
    for (name, default), text in zip(Battery()._asdict().items(), texts, strict=True):
        group.add_argument(
            f"--{name.replace('_', '-')}",
            type=_positive,
            default=default,
            metavar="N",
            help=text,
        )


def is_number(value: object) -> TypeGuard[float]:
    """One that a page can draw and JSON can carry."""
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def interval(history: Sequence[Reading]) -> float | None:
    """Seconds from one measurement to the next. Losses, resets and outages do not bend it."""
    gaps = [
        (b.time - a.time) / (1 if a.seq is None or b.seq is None else b.seq - a.seq)
        for a, b in itertools.pairwise(history)
        if a.time is not None and b.time is not None and a.boot == b.boot
        if a.seq is None or b.seq is None or b.seq > a.seq
    ]
    median = statistics.median(gaps) if gaps else 0
    return median if median >= 0.001 else None


def project(history: Sequence[Reading], battery: Battery) -> Projection:
    each: dict[str, float] = {}
    watts = None
    for record in (record for reading in history for record in reading.records):
        name, joules = record.name.removeprefix(PREFIX), record.value
        if name != record.name and record.unit == "J" and is_number(joules) and 0 <= joules < 1e6:
            each[_RENAMED.get(name, name)] = joules
        elif (name, record.unit) == (POWER, "W") and is_number(joules) and 1e-12 < joules < 1e6:
            watts = joules
    seconds = interval(history)
    operations = [
        # A session is renewed once a day.
        Operation(
            name, joules, joules if name == "handshake" else seconds and joules * DAY / seconds
        )
        for name, joules in each.items()
    ]
    stored = battery.battery_mah * 3.6 * battery.battery_volts
    if watts is not None:
        listed = math.fsum(operation.joules_a_day or 0 for operation in operations)
        operations.append(Operation("the rest", None, max(0, watts * DAY - listed)))
        return Projection(seconds, operations, stored / max(watts * DAY, listed))
    if battery.sleep_ua is None:
        return Projection(seconds, operations, None)
    operations.append(Operation("idle", None, battery.sleep_ua * battery.battery_volts * DAY / 1e6))
    if seconds is None or not each:
        return Projection(seconds, operations, None)
    spent = math.fsum(operation.joules_a_day or 0 for operation in operations)
    return Projection(seconds, operations, stored / spent)
