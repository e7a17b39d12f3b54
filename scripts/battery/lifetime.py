# SPDX-License-Identifier: Apache-2.0
"""From what one report takes, to the energy of a day and the days that a battery lasts."""

from dataclasses import dataclass

from scripts.emulators.power_model import PowerModel

DAY = 86_400
#: A reservation of counters takes this much of the settings, whose pages are erased as they fill.
RESERVATION_BYTES = 16
COUNTER_BLOCK = 256
PAGE_BYTES = 2048
#: A session is renewed daily, or after this many records.
REKEY_RECORDS = 65_536
#: What the queue writes for a reading besides its data.
QUEUE_SLOT_BYTES = 20


@dataclass(frozen=True)
class Report:
    """What the node does for one reading."""

    cycles: int
    cycles_source: str
    bytes_sent: int
    flash_bytes: float = 0
    bytes_received: int = 0
    handshake: "Report | None" = None


@dataclass(frozen=True)
class Activity:
    seconds: float
    microamp: float


@dataclass(frozen=True)
class Node:
    model: PowerModel
    report: Report
    milliamp_hours: float

    def activities(self, report: Report) -> dict[str, Activity]:
        """Sending includes the answer."""
        model = self.model
        link_bytes = report.bytes_sent + report.bytes_received
        charge = report.bytes_sent * model.send_microamp
        charge += report.bytes_received * (model.receive_microamp or model.send_microamp)
        flash_seconds = report.flash_bytes * (
            model.flash_write_ns_per_byte / 1e9 + model.flash_erase_us_per_page / 1e6 / PAGE_BYTES
        )
        return {
            "cryptography": Activity(report.cycles / model.clock_frequency, model.run_microamp),
            "sending": Activity(link_bytes / model.link_bytes_per_second, charge / link_bytes),
            "flash": Activity(flash_seconds, model.flash_microamp),
        }

    def _day(self, per_day: float) -> list[tuple[str, Activity, float]]:
        """Each activity, and how often it happens."""
        reports = [(self.report, per_day)]
        if self.report.handshake and per_day:
            reports.append((self.report.handshake, max(min(1, per_day), per_day / REKEY_RECORDS)))
        return [
            (name, each, count)
            for report, count in reports
            for name, each in self.activities(report).items()
        ]

    def most_per_day(self) -> float:
        """The rate at which the node is never idle."""
        busy = sum(each.seconds * count for _, each, count in self._day(REKEY_RECORDS))
        return DAY * REKEY_RECORDS / busy

    def joules_a_day(self, per_day: float, without: tuple[str, ...] = ()) -> dict[str, float]:
        """By activity. The node is idle for the rest of the day."""
        joules: dict[str, float] = {}
        idle: float = DAY
        for name, each, count in self._day(per_day):
            if name not in without:
                spent = self.model.joules(each.microamp, each.seconds * count)
                joules[name] = joules.get(name, 0) + spent
                idle -= each.seconds * count
        return joules | {"idle": self.model.joules(self.model.idle_nanoamp / 1000, idle)}

    def days(self, per_day: float, without: tuple[str, ...] = ()) -> float:
        stored = self.model.joules(self.milliamp_hours * 1000, 3600)
        return stored / sum(self.joules_a_day(per_day, without).values())

    def break_even_bits_per_second(self) -> float:
        """A link that is slower than this, at the same current, costs more than cryptography."""
        one_second = self.model.joules(self.model.send_microamp, 1)
        link_bytes = self.report.bytes_sent + self.report.bytes_received
        return 8 * link_bytes * one_second / self.model.run_joules(self.report.cycles)
