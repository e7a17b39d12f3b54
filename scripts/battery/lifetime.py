# SPDX-License-Identifier: Apache-2.0
"""From what a node does, to the energy of a day and the days that a battery lasts."""

from dataclasses import dataclass

from scripts.emulators.power_model import PowerModel, Usage

DAY = 86_400
YEAR = 365.25
CR2032 = 225
#: A session is renewed daily, or after this many records.
REKEY_RECORDS = 65_536


@dataclass(frozen=True)
class Habits:
    reading: Usage
    #: Any stretch of the time between readings. It is repeated to fill the day.
    between: Usage
    renewal: Usage


@dataclass(frozen=True)
class Node:
    model: PowerModel
    habits: Habits
    milliamp_hours: float = CR2032

    def _busy(self, per_day: float) -> Usage:
        renewals = max(min(1, per_day), per_day / REKEY_RECORDS)
        return self.habits.reading * per_day + self.habits.renewal * renewals

    def most_per_day(self) -> float:
        """The rate at which no time is left between readings."""
        return DAY * REKEY_RECORDS / self.model.seconds(self._busy(REKEY_RECORDS))

    def day(self, per_day: float) -> Usage:
        busy, between = self._busy(per_day), self.habits.between
        return busy + between * ((DAY - self.model.seconds(busy)) / self.model.seconds(between))

    def joules_a_day(self, per_day: float) -> dict[str, float]:
        return self.model.price(self.day(per_day))

    def days(self, per_day: float, without: tuple[str, ...] = ()) -> float:
        spent = sum(it for name, it in self.joules_a_day(per_day).items() if name not in without)
        return self.model.joules(self.milliamp_hours * 1000, 3600) / spent

    def verdict(self, per_day: float) -> str:
        """How long it lasts, and what limits that."""
        days, joules = self.days(per_day), self.joules_a_day(per_day)
        life = f"{days:,.1f} days" + (f" ({days / YEAR:.1f} years)" if days >= YEAR else "")
        shares = [
            f"{name} {joules[name] / sum(joules.values()):.0%}"
            for name in sorted(joules, key=joules.__getitem__, reverse=True)[:3]
        ]
        microamp = self.milliamp_hours * 1000 / 24 / days
        return f"an estimated {life}, at {microamp:,.1f} uA.\nWhat limits it: {', '.join(shares)}."
