# SPDX-License-Identifier: Apache-2.0
"""Simulated nodes on the real link code, each with a UDP socket of its own. See c/fleet.h."""

import fcntl
import mmap
import resource
import socket
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from ntru import arguments, secretfiles
from ntru.gateway.address import Address
from ntru.native import core
from ntru.simulate import fleet_files

ENDLESS = 2**64 - 1

BOARD = "simulated"

_SPARE_DESCRIPTORS = 64


def plan(board: str = BOARD, **members: float) -> core.CData:
    """A struct ntru_fleet_plan."""
    usual = {"readings": ENDLESS, "interval_ms": 1000, "retry_ms": 2000, "mtu": arguments.UDP_MTU}
    name = core.ffi.new("char[]", board.encode())
    return core.struct("ntru_fleet_plan", board=name, **{**usual, **members})


def allow_sockets(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = count + _SPARE_DESCRIPTORS
    if 0 <= hard < needed:
        raise ValueError(f"each node needs a socket, but `ulimit -Hn` allows {hard} open files")
    if 0 <= soft < needed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))


class Fleet:
    """The nodes of `folder`. They boot over one interval, but at least `boot_ms` apart."""

    def __init__(self, folder: Path, gateway: Address, plan: core.CData, boot_ms: float) -> None:
        self.plan = plan
        self._counts = core.struct("ntru_fleet_counts")
        self._nodes = fleet_files.read(folder)  # the C side points into them
        self.size = len(self._nodes)
        allow_sockets(self.size)
        family, peer = gateway.resolve()
        with ExitStack() as stack:
            flash = self._map(folder / fleet_files.FLASH, fleet_files.FLASH_MARKER, "flash", stack)
            if not (folder / fleet_files.STATE).exists():
                blank = bytes(self.size * core.ffi.sizeof("struct ntru_fleet_state"))
                secretfiles.write(folder, {fleet_files.STATE: fleet_files.STATE_MARKER + blank})
            state = self._map(folder / fleet_files.STATE, fleet_files.STATE_MARKER, "state", stack)
            pointer = core.lib.ntru_fleet_new(plan, self._counts, self.size)
            self._pointer = core.made(pointer, "the fleet")
            stack.callback(core.lib.ntru_fleet_free, self._pointer)
            for place, (record, key) in enumerate(self._nodes):
                end = stack.enter_context(socket.socket(family, socket.SOCK_DGRAM))
                end.setblocking(False)
                end.connect(peer)
                result = core.lib.ntru_fleet_add(
                    *(self._pointer, record, len(record), key, len(key)),
                    flash + place,
                    state + place,
                    end.fileno(),
                    int(max(plan.interval_ms / self.size, boot_ms) * place),
                )
                core.check(result, f"start a node of {folder / fleet_files.NODES}")
            self._stack = stack.pop_all()

    def _map(self, path: Path, marker: bytes, kind: str, stack: ExitStack) -> core.CData:
        """Returns a pointer to the first node's entry."""
        file = stack.enter_context(path.open("r+b"))
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"the fleet in {path.parent} is running already") from None
        size = len(marker) + self.size * core.ffi.sizeof(f"struct ntru_fleet_{kind}")
        if file.read(len(marker)) != marker or path.stat().st_size != size:
            raise ValueError(f"{path} is damaged, or of another version: make a new fleet")
        flash = stack.enter_context(mmap.mmap(file.fileno(), size))
        start = stack.enter_context(core.ffi.from_buffer(flash))
        return core.ffi.cast(f"struct ntru_fleet_{kind} *", start + len(marker))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run(self, seconds: float) -> int:
        """Returns how many nodes have readings left to take or to deliver."""
        return int(core.lib.ntru_fleet_run(self._pointer, round(seconds * 1000)))

    def set_interval(self, milliseconds: int) -> None:
        """The nodes' readings spread evenly over it, from now on."""
        self.plan.interval_ms = milliseconds
        core.lib.ntru_fleet_spread(self._pointer, milliseconds)

    def counts(self) -> dict[str, int]:
        """Those of struct ntru_fleet_counts, and how many readings are `waiting` in queues."""
        counts: dict[str, int] = {name: getattr(self._counts, name) for name in dir(self._counts)}
        gone = counts["acknowledged"] + counts["sealed"] + counts["overflowed"]
        return {**counts, "waiting": counts["measured"] - gone}
