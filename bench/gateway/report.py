# SPDX-License-Identifier: Apache-2.0
"""Judges the gateway's figures against its targets, and sets them out for the docs."""

import os
import platform
import re
import sqlite3
from pathlib import Path
from typing import NamedTuple

from bench.gateway import release
from bench.gateway.large import Large
from bench.gateway.measure import PACE, Broker, Flood, Load
from scripts.env.last_release import COMMIT

NODES, FEW_NODES = 10_000, 1_000
READINGS_A_SECOND, HANDSHAKES_A_SECOND, MEMORY_MB = 5_000, 500, 200
#: What counts as flat: ten times the nodes may cost this much more for each message.
FLAT = 1.25
START_SECONDS, ENROL_SECONDS = 3, 1
#: What counts as no stall: less than the time after which a node repeats a fragment.
PAUSE_MS = 250


class Figures(NamedTuple):
    set_name: str
    few: Load
    many: Load
    flood: Flood
    broker: Broker
    large: Large
    beside: release.Beside


class Verdict(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool


def verdicts(figures: Figures) -> list[Verdict]:
    _, few, many, flood, broker, large, beside = figures

    def least(what: str, measured: float, target: int) -> Verdict:
        return Verdict(what, f"{measured:,.0f}", f"at least {target:,}", measured >= target)

    def flat(what: str, ratio: float) -> Verdict:
        title = f"CPU time of a {what}, {many.nodes:,} nodes against {few.nodes:,}"
        return Verdict(title, f"{ratio:.2f}", f"at most {FLAT}", ratio <= FLAT)

    def under(what: str, measured: float, target: int, digits: int = 0) -> Verdict:
        return Verdict(what, f"{measured:.{digits}f}", f"under {target}", measured < target)

    enrolled, gain = f"{large.nodes:,} enrolled", beside.a_second / beside.release_a_second
    return [
        least("Stored readings a second", many.readings_a_second, READINGS_A_SECOND),
        least("Handshakes a second", many.handshakes_a_second, HANDSHAKES_A_SECOND),
        under("Peak memory, MB", many.memory_mb, MEMORY_MB),
        flat("reading", many.reading_us / few.reading_us),
        flat("handshake", many.handshake_us / few.handshake_us),
        least("Nodes heard under the flood", flood.nodes_heard, NODES),
        least("Readings from two gateways at one subscriber", broker.arrived, broker.expected),
        Verdict(f"Readings a second, against {COMMIT}", f"{gain:.2f}", "at least 1", gain >= 1),
        under(f"{enrolled}: start, s", large.start_s, START_SECONDS, 2),
        under(f"{enrolled}: first start, s", large.first_start_s, START_SECONDS, 2),
        under(f"{enrolled}: peak memory, MB", large.memory_mb, MEMORY_MB),
        under(f"{enrolled}: enrolling one more, s", large.enrol_s, ENROL_SECONDS, 2),
        under(f"{enrolled}: longest pause in the readings meanwhile, ms", large.pause_ms, PAUSE_MS),
    ]


def _machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores,"
        f" Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )


def markdown(figures: Figures) -> str:
    set_name, few, many, flood, broker, large, beside = figures
    lines = [f"{_machine()}; {set_name}.", ""]
    lines += [
        f"| With {many.nodes:,} nodes, unless stated | Measured | Target | Met |",
        "|---|--:|---|---|",
    ]
    lines += [
        f"| {what} | {measured} | {target} | {'yes' if met else '**no**'} |"
        for what, measured, target, met in verdicts(figures)
    ]
    lines += [
        "",
        f"| Nodes | Readings a second | CPU for one, at {PACE:,} a second"
        " | CPU for a handshake | Peak memory |",
        "|--:|--:|--:|--:|--:|",
    ]
    lines += [
        f"| {it.nodes:,} | {it.readings_a_second:,.0f} | {it.reading_us:.0f} µs"
        f" | {it.handshake_us:.0f} µs | {it.memory_mb:.0f} MB |"
        for it in (few, many)
    ]
    lines += [
        "",
        f"- In the flood's {flood.seconds:.0f} s the gateway refused {flood.junk_a_second:,.0f}"
        f" packets a second, and opened {flood.handshakes:,} sessions.",
        f"- The two gateways brought {broker.a_second:,.0f} readings a second to the subscriber,"
        " handshakes included.",
        f"- With {release.NODES} nodes of release {COMMIT}, its gateway stored"
        f" {beside.release_a_second:,.0f} readings a second at {beside.release_us:.0f} µs of CPU"
        f" each, and this one {beside.a_second:,.0f} at {beside.reading_us:.0f} µs.",
        f"- With {large.nodes:,} enrolled, a start took {large.start_cpu_s:.1f} s of CPU, and the"
        f" first {large.first_start_cpu_s:.1f} s. The longest pause before enrolling was"
        f" {large.usual_pause_ms:.0f} ms.",
    ]
    return "\n".join(lines)
