# SPDX-License-Identifier: Apache-2.0
"""Stored readings a second, beside those of the last release, from this repository's history."""

import shutil
import statistics
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import psutil

from scripts import process
from scripts.emulators import processes
from scripts.env import last_release, say
from scripts.env.last_release import COMMIT

NODES, ROUNDS = 500, 3
_SECONDS = 3
#: Its first command builds its C core.
_TIMEOUT = 600


class Beside(NamedTuple):
    """Medians. The times are the gateway's CPU time for one reading."""

    release_a_second: float
    a_second: float
    release_us: float
    reading_us: float


def _round(fleet: Path, env: Mapping[str, str], old: Mapping[str, str]) -> tuple[float, float]:
    """Readings a second and the CPU time of one, with a gateway in `env` and the `old` nodes."""
    with processes.ntru("gateway", fleet, "--udp", 0, env=env) as gateway:
        command = [*processes.NTRU, "simulate", str(fleet), f"--udp={gateway.udp}", "--interval=0"]
        usage = psutil.Process(gateway.child.pid)

        def sample() -> tuple[float, float, int]:
            stored = processes.count(fleet, "sum(readings)")
            return time.monotonic(), sum(usage.cpu_times()[:2]), stored

        with (fleet / "log").open("wb") as log, process.started(command, old, output=log):
            processes.wait_for("the nodes", lambda: processes.count(fleet, "min(readings)"))
            before = sample()
            time.sleep(_SECONDS)
            seconds, cpu, stored = (b - a for a, b in zip(before, sample(), strict=True))
    return stored / seconds, 1e6 * cpu / max(stored, 1)


def beside(folder: Path, set_name: str) -> Beside:
    """The two gateways take turns. Each serves a copy of one folder, to the release's nodes."""
    say(f"Beside release {COMMIT}")
    old = {**processes.ENV, "PYTHONPATH": str(last_release.tree() / "tools")}
    fleet = folder / "fleet"
    options = (f"--nodes={NODES}", f"--set={set_name}", "--create-only")
    made = process.run([*processes.NTRU, "simulate", fleet, *options], _TIMEOUT, old, capture=True)
    if not made.ok:
        raise SystemExit(f"error: release {COMMIT} does not run:\n{made.output}")
    rounds = [
        _round(shutil.copytree(fleet, folder / str(number)), env, old)
        for number, env in enumerate([old, processes.ENV] * ROUNDS)
    ]
    then, now = (list(map(statistics.median, zip(*rounds[it::2], strict=True))) for it in (0, 1))
    return Beside(then[0], now[0], then[1], now[1])
