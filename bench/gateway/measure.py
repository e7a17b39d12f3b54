# SPDX-License-Identifier: Apache-2.0
"""Runs real gateway processes against simulated fleets. Readings are counted in the store."""

import json
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import psutil

from bench.gateway import junk
from ntru.gateway.folder import STORE
from ntru.gateway.reader import Reader
from ntru.simulate import fleet, fleet_files
from scripts.emulators import processes
from scripts.env import say

#: Readings a second at which the cost of one is taken.
PACE = 5000
#: Handshakes a second that the fleet offers as it boots.
_BOOT_RATE = 1000
_PACED_SECONDS = 6
_FLAT_OUT_SECONDS = 4
_FLOOD_SECONDS = 5
_FLOOD_REBOOTS = 0.1
_LIMIT_SECONDS = 30
_JOIN_SECONDS = 180
_BROKER_NODES, _BROKER_READINGS = 500, 20


class Load(NamedTuple):
    nodes: int
    handshakes_a_second: float
    #: The gateway's CPU time, with the node's first reading.
    handshake_us: float
    readings_a_second: float
    reading_us: float
    #: The peak of the resident set, in millions of bytes.
    memory_mb: float


class Flood(NamedTuple):
    #: That the gateway took from its socket.
    junk_a_second: float
    nodes_heard: int
    handshakes: int
    seconds: float


class Broker(NamedTuple):
    gateways: int
    expected: int
    #: Distinct readings at the subscriber.
    arrived: int
    a_second: float


class _Rig:
    def __init__(self, gateway: processes.Command, nodes: fleet.Fleet, store: Reader) -> None:
        self.gateway, self.fleet, self.store = gateway, nodes, store
        self._process = psutil.Process(gateway.child.pid)

    def spend(self, done: Callable[[], bool], limit: float) -> tuple[float, float, int]:
        """Run until `done`; returns the seconds, the gateway's CPU seconds, and readings stored."""
        began, cpu, stored = time.monotonic(), self._cpu(), self.stored()
        while time.monotonic() - began < limit and not done():
            self.fleet.run(0.05)
        return time.monotonic() - began, self._cpu() - cpu, self.stored() - stored

    def _cpu(self) -> float:
        return float(sum(self._process.cpu_times()[:2]))

    def stored(self) -> int:
        return int(self.store.totals()["readings"])

    def settle(self) -> None:
        """Take no more readings, and deliver those that wait."""
        self.fleet.plan.readings = 0
        self.spend(lambda: not self.fleet.counts()["waiting"], _LIMIT_SECONDS)
        self.fleet.plan.readings = fleet.ENDLESS

    def rejects(self) -> int:
        return int(sum(self.store.totals()["rejects"].values()))


def _load(rig: _Rig) -> Load:
    size = rig.fleet.size
    seconds, cpu, joined = rig.spend(lambda: rig.stored() >= size, _JOIN_SECONDS)
    if joined < size:  # The rest would be counted as the cost of readings.
        raise SystemExit(f"error: only {joined:,} of {size:,} nodes joined in {_JOIN_SECONDS} s")
    handshakes = (joined / seconds, 1e6 * cpu / max(joined, 1))

    rig.fleet.plan.readings = fleet.ENDLESS
    rig.fleet.set_interval(1000 * size // PACE)
    _, cpu, paced = rig.spend(lambda: False, _PACED_SECONDS)
    rig.fleet.set_interval(0)
    seconds, _, stored = rig.spend(lambda: False, _FLAT_OUT_SECONDS)
    rig.settle()
    return Load(
        size, *handshakes, stored / seconds, 1e6 * cpu / max(paced, 1), rig.gateway.memory_mb()
    )


def _flood(rig: _Rig, port: int) -> Flood:
    """Every node reports within some seconds, and a tenth of them must shake hands anew."""

    def heard() -> int:
        return sum((node.last_seen or 0) > since for node in rig.store.nodes())

    def sessions() -> int:
        return int(rig.store.totals()["sessions"])

    quiet = rig.rejects()
    with junk.flood(port, rig.fleet.size):
        processes.wait_for("the flood", lambda: rig.rejects() > quiet + 1000)
        since, rejects, opened = time.time(), rig.rejects(), sessions()
        rig.fleet.plan.reboots = _FLOOD_REBOOTS
        rig.fleet.set_interval(1000 * _FLOOD_SECONDS)
        rig.spend(lambda: False, _FLOOD_SECONDS)
        rig.settle()
        seconds = time.time() - since
        return Flood((rig.rejects() - rejects) / seconds, heard(), sessions() - opened, seconds)


def one_gateway(folder: Path, size: int, set_name: str, flood: bool) -> tuple[Load, Flood | None]:
    say(f"Making {size:,} nodes")
    fleet_files.create(folder, range(1, size + 1), [set_name])
    plan = fleet.plan(readings=1, interval_ms=0)
    with (
        processes.ntru("gateway", folder, "--udp", 0) as gateway,
        fleet.Fleet(folder, gateway.udp, plan, 1000 / _BOOT_RATE) as nodes,
        Reader(folder / STORE) as store,
    ):
        rig = _Rig(gateway, nodes, store)
        say("  handshakes, then readings")
        load = _load(rig)
        if not flood:
            return load, None
        say("  under a flood of junk")
        flooded = _flood(rig, gateway.udp.port)
        return load._replace(memory_mb=rig.gateway.memory_mb()), flooded


def two_gateways(
    folder: Path, set_name: str, size: int = _BROKER_NODES, readings: int = _BROKER_READINGS
) -> Broker:
    """Each has its own keys, nodes and store, and one subscriber hears both."""
    say("Two gateways on one broker")
    folder.mkdir()
    port, fleets, expected = processes.free_port(), [], 2 * size * readings
    with ExitStack() as stack:
        stack.enter_context(processes.mosquitto(folder, port))
        messages = stack.enter_context(processes.subscriber(port, "ntru/+/reading"))
        for first in (1, size + 1):
            own = folder / f"from-{first}"
            fleet_files.create(own, range(first, first + size), [set_name])
            broker = f"mqtt://127.0.0.1:{port}"
            gateway = stack.enter_context(
                processes.ntru("gateway", own, "--udp", 0, "--mqtt", broker)
            )
            plan = fleet.plan(readings=readings, interval_ms=0)
            fleets.append(stack.enter_context(fleet.Fleet(own, gateway.udp, plan, 1)))
        began = time.monotonic()
        while len(messages) < expected and time.monotonic() - began < 2 * _LIMIT_SECONDS:
            for each in fleets:
                each.run(0.01)
        seconds = time.monotonic() - began
    arrived = {
        (it["node"], it["boot"], it["seq"]) for it in (json.loads(m.payload) for m in messages)
    }
    gateways = len({node > size for node, _, _ in arrived})
    return Broker(gateways, expected, len(arrived), len(arrived) / seconds)
