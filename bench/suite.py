# SPDX-License-Identifier: Apache-2.0
"""Chooses the measurements of a run, and spreads them over the processors."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import TypeVar

from bench import host, measure, targets
from bench.avr import measure as avr
from bench.peers import driver
from bench.peers.recipes import PEERS, cores
from bench.rows import Row
from bench.sntrup import measure as sntrup
from scripts.env import Unavailable, say

T = TypeVar("T")

OURS = (*measure.SETS, *sntrup.SETS)
NAMES = (*OURS, *PEERS)


def run(
    names: Sequence[str], unavailable: list[str], timed: bool = True, check: bool = False
) -> Iterator[Row]:
    """The rows of these sets and peers. What cannot be had is added to `unavailable`.

    With `check`, only the builds that --check looks at.
    """
    jobs: dict[str, Callable[[], list[Row]]] = {}
    for name in names:
        if name in sntrup.SETS:
            jobs |= {" ".join(b): partial(sntrup.measure, b) for b in sntrup.builds(name)}
        elif name in measure.SETS:
            builds = (b for b in measure.builds(name) if not check or targets.is_checked(b))
            jobs |= {" ".join(b): partial(measure.measure, b) for b in builds}
        elif name in PEERS and (_attempt(name, PEERS[name], unavailable) is not None):
            jobs |= {f"{core} {name}": partial(driver.measure, core, name) for core in cores(name)}
        if check and name not in targets.CHECKED:
            continue
        if name in avr.SETS and _attempt(f"avr {name}", avr.require, unavailable):
            jobs[f"avr {name}"] = partial(avr.measure, name)

    pool = ProcessPoolExecutor(min(len(jobs), os.cpu_count() or 1) or 1)
    try:
        futures = {label: pool.submit(job) for label, job in jobs.items()}
        for number, (label, future) in enumerate(futures.items(), 1):
            say(f"[{number}/{len(jobs)}] {label}")
            yield from future.result()
    finally:
        pool.shutdown(cancel_futures=True)
    if timed and targets.HOST.set in names:
        say("host, alone, because it is timed")
        yield from _attempt("host ees761ep1 against libntru", host.measure, unavailable) or ()


def _attempt(label: str, job: Callable[[], T], unavailable: list[str]) -> T | None:
    try:
        return job()
    except Unavailable as error:
        unavailable.append(f"{label}: {error}")
        return None
