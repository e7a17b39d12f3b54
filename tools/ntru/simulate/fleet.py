# SPDX-License-Identifier: Apache-2.0
"""Simulated nodes on the real link code, each with a UDP socket of its own. See c/fleet.h."""

import ctypes
import fcntl
import mmap
import resource
import socket
from contextlib import ExitStack
from ctypes import c_double, c_uint32, c_uint64
from pathlib import Path
from typing import Self

from ntru import arguments
from ntru.gateway import native
from ntru.gateway.address import Address
from ntru.native import core
from ntru.simulate import fleet_files

ENDLESS = 2**64 - 1

_SPARE_DESCRIPTORS = 64


class Plan(ctypes.Structure):
    _fields_ = (
        ("loss", c_double),
        ("reboots", c_double),
        ("chance", c_uint64),
        ("readings", c_uint64),
        ("interval_ms", c_uint32),
        ("retry_ms", c_uint32),
        ("mtu", c_uint32),
    )


_COUNTS = (
    "measured",
    "acknowledged",
    "sealed",
    "overflowed",
    "handshakes",
    "refusals",
    "reboots",
    "packets_lost",
)


class _Counts(ctypes.Structure):
    _fields_ = tuple((name, c_uint64) for name in _COUNTS)


def plan(**members: float) -> Plan:
    usual = {"readings": ENDLESS, "interval_ms": 1000, "retry_ms": 2000, "mtu": arguments.UDP_MTU}
    return Plan(**{**usual, **members})


def allow_sockets(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = count + _SPARE_DESCRIPTORS
    if 0 <= hard < needed:
        raise ValueError(f"each node needs a socket, but `ulimit -Hn` allows {hard} open files")
    if 0 <= soft < needed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))


class Fleet:
    """The nodes of `folder`. They boot over one interval, but at least `boot_ms` apart."""

    def __init__(self, folder: Path, gateway: Address, plan: Plan, boot_ms: float) -> None:
        self.plan = plan
        self._library = native.library()
        self._counts = _Counts()
        self._nodes = fleet_files.read(folder)  # the C side points into them
        self.size = len(self._nodes)
        allow_sockets(self.size)
        family, peer = gateway.resolve()
        with ExitStack() as stack:
            flash = self._map_flash(folder / fleet_files.FLASH, stack)
            pointer = self._library.ntru_fleet_new(
                ctypes.byref(plan), ctypes.byref(self._counts), self.size
            )
            self._pointer = native.made(pointer, "the fleet")
            stack.callback(self._library.ntru_fleet_free, self._pointer)
            for place, (record, key) in enumerate(self._nodes):
                end = stack.enter_context(socket.socket(family, socket.SOCK_DGRAM))
                end.setblocking(False)
                end.connect(peer)
                result = self._library.ntru_fleet_add(
                    *(self._pointer, record, len(record), key, len(key)),
                    flash + place * fleet_files.FLASH_ENTRY_SIZE,
                    end.fileno(),
                    int(max(plan.interval_ms / self.size, boot_ms) * place),
                )
                core.check(result, f"start a node of {folder / fleet_files.NODES}")
            self._stack = stack.pop_all()

    def _map_flash(self, path: Path, stack: ExitStack) -> int:
        """Returns the address of the first node's entry."""
        file = stack.enter_context(path.open("r+b"))
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"the fleet in {path.parent} is running already") from None
        marker = fleet_files.FLASH_MARKER
        size = len(marker) + self.size * fleet_files.FLASH_ENTRY_SIZE
        if file.read(len(marker)) != marker or path.stat().st_size != size:
            raise ValueError(f"{path} is damaged, or of another version: make a new fleet")
        flash = stack.enter_context(mmap.mmap(file.fileno(), size))
        return ctypes.addressof(ctypes.c_char.from_buffer(flash)) + len(marker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run(self, seconds: float) -> int:
        """Returns how many nodes have readings left to take or to deliver."""
        return int(self._library.ntru_fleet_run(self._pointer, round(seconds * 1000)))

    def set_interval(self, milliseconds: int) -> None:
        """The nodes' readings spread evenly over it, from now on."""
        self.plan.interval_ms = milliseconds
        self._library.ntru_fleet_spread(self._pointer, milliseconds)

    def counts(self) -> dict[str, int]:
        """Those of struct ntru_fleet_counts, and how many readings are `waiting` in queues."""
        counts: dict[str, int] = {name: getattr(self._counts, name) for name in _COUNTS}
        gone = counts["acknowledged"] + counts["sealed"] + counts["overflowed"]
        return {**counts, "waiting": counts["measured"] - gone}
