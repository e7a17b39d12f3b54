# SPDX-License-Identifier: Apache-2.0
"""A gateway with a long enrolment list: its start, its memory, and enrolling one more node."""

import itertools
import os
import sqlite3
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import psutil

from bench.gateway import measure
from ntru.fleet import enrolment, firmwares, images
from ntru.gateway.folder import STORE
from ntru.gateway.reader import Reader
from ntru.simulate import fleet, fleet_files
from scripts import process
from scripts.emulators import processes
from scripts.env import say

NODES, RUNNING = 100_000, 1_000
_QUIET_SECONDS = 1.5


class Large(NamedTuple):
    nodes: int
    #: With neither a store nor an index of the list.
    first_start_s: float
    first_start_cpu_s: float
    start_s: float
    start_cpu_s: float
    memory_mb: float
    #: From the start of `ntru provision` until the gateway has the node.
    enrol_s: float
    #: The longest time in which no reading was stored, meanwhile and just before.
    pause_ms: float
    usual_pause_ms: float


def _make(folder: Path, size: int, running: int, set_name: str) -> None:
    """To save time, the nodes that never run borrow the public keys of those that do."""
    fleet_files.create(folder, range(1, running + 1), [set_name])
    real = enrolment.read(path := folder / enrolment.FILE)
    others = (
        enrolment.Enrolment(node, f"sim-{node}", os.urandom(32), real[node % running].public_key)
        for node in range(running + 1, size + 1)
    )
    path.write_bytes(enrolment.dump([*real, *others]))
    target = images.BOARDS[images.DEFAULT_BOARD]._replace(set_name=set_name)
    (folder / firmwares.FILE).write_bytes(firmwares.dump(dict.fromkeys(range(1, size + 1), target)))
    os.sync()


def _enrol(folder: Path, node: int) -> tuple[float, float]:
    """When it began, and when the gateway had the node."""
    with Reader(folder / STORE) as store:
        began = time.time()
        command = [*processes.NTRU, "provision", str(folder), f"--node={node}"]
        result = process.run(command, processes.PATIENCE, processes.ENV, capture=True)
        if not result.ok:
            raise SystemExit(f"error: ntru provision failed:\n{result.output}")
        processes.wait_for("the new node", lambda: store.node(node))
        return began, time.time()


def _pause_ms(folder: Path, began: float, ended: float) -> float:
    query = "SELECT DISTINCT received FROM readings WHERE received BETWEEN ? AND ? ORDER BY 1"
    with closing(sqlite3.connect(folder / STORE)) as db:
        times = [began, *(row[0] for row in db.execute(query, (began, ended))), ended]
    return 1000 * max(b - a for a, b in itertools.pairwise(times))


def _look(url: str) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for path in ("api/state", "api/state?sort=name&search=sim", "metrics"):
        opener.open(url + path, timeout=processes.PATIENCE).close()


def _start(gateway: processes.Command, began: float) -> tuple[float, float]:
    return time.monotonic() - began, sum(psutil.Process(gateway.child.pid).cpu_times()[:2])


def run(folder: Path, set_name: str, size: int = NODES, running: int = RUNNING) -> Large:
    say(f"With {size:,} enrolled nodes")
    _make(folder, size, running, set_name)
    words = ("gateway", folder, "--udp", 0, "--web", 0)
    began = time.monotonic()
    with processes.ntru(*words) as gateway:
        first, memory = _start(gateway, began), gateway.memory_mb()
        gateway.stop()
    began = time.monotonic()
    with processes.ntru(*words) as gateway, ThreadPoolExecutor(1) as pool:
        again = _start(gateway, began)
        plan = fleet.plan(interval_ms=1000 * running // measure.PACE)
        with fleet.Fleet(folder, gateway.udp, plan, 1) as nodes:
            heard = "count(*) FILTER (WHERE readings)"
            processes.wait_for(
                "the nodes",
                lambda: processes.count(folder, heard) == running,
                lambda _: nodes.run(0.5),
            )
            quiet = time.time()
            nodes.run(_QUIET_SECONDS)
            enrolling = pool.submit(_enrol, folder, size + 1)
            processes.wait_for("the enrolment", enrolling.done, nodes.run)
            nodes.run(_QUIET_SECONDS)
            asked, enrolled = enrolling.result()
            pauses = _pause_ms(folder, asked, enrolled + 1), _pause_ms(folder, quiet, asked)
        _look(gateway.ready["web"])
        memory = max(memory, gateway.memory_mb())
    return Large(size, *first, *again, memory, enrolled - asked, *pauses)
