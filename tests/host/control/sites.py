# SPDX-License-Identifier: Apache-2.0
"""A real gateway with simulated nodes, and signed images for them."""

import hashlib
import random
import struct
from contextlib import ExitStack, contextmanager

from ntru import cli
from ntru.gateway.address import LOOPBACK, Address
from ntru.simulate import fleet
from scripts.emulators.processes import free_port, wait_for
from tests.host.gateway import support


def run(*words):
    return cli.main(list(map(str, words)))


def image(path, version, board="simulated", size=6000, signed=True):
    """In MCUboot's format. The simulated bootloader checks no signature."""
    code = random.Random(version).randbytes(size) + f"ntru-board={board}\0".encode() * bool(board)
    numbers = map(int, version.split("."))
    body = struct.pack("<IIHHIIBBHI4x", 0x96F3B83D, 0, 32, 0, len(code), 0, *numbers, 0) + code
    trailer = struct.pack("<HH", 0x10, 32) + hashlib.sha256(body).digest()
    trailer += (struct.pack("<HH", 0x22, 70) + bytes(70)) * signed
    path.write_bytes(body + struct.pack("<HH", 0x6907, 4 + len(trailer)) + trailer)
    return path


class Site:
    """The nodes run only while the test waits for something."""

    def __init__(self, folder, options, plan):
        self.folder, self._options, self._port = folder, options, free_port()
        self.plan = fleet.plan(**{"interval_ms": 100, "retry_ms": 100, "chance": 1, **plan})
        self._gateway, self._nodes = ExitStack(), ExitStack()

    def start_gateway(self):
        """Any that runs is killed first."""
        self.kill_gateway()
        started = support.gateway(self.folder, *self._options, port=self._port)
        self.gateway = self._gateway.enter_context(started)

    def kill_gateway(self):
        self._gateway.close()

    def start_nodes(self):
        """Any that run lose their power first."""
        self._nodes.close()
        nodes = fleet.Fleet(self.folder, Address(LOOPBACK, self._port), self.plan, 1)
        self.nodes = self._nodes.enter_context(nodes)

    def query(self, statement):
        return support.query(self.folder, statement)

    def until(self, what, holds):
        return wait_for(what, holds, self.nodes.run)

    def until_rows(self, statement, rows):
        try:
            self.until(statement, lambda: self.query(statement) == rows)
        except TimeoutError:
            assert self.query(statement) == rows, self.gateway.log


@contextmanager
def site(tmp_path, nodes=1, *options, sealed=0, **plan):
    made = Site(support.make(tmp_path, nodes, sealed), options, plan)
    with made._gateway, made._nodes:
        made.start_gateway()
        made.start_nodes()
        yield made
