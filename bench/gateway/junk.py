# SPDX-License-Identifier: Apache-2.0
"""Floods a gateway of the benchmark or of a test, on loopback, as fast as one process can."""

import os
import random
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ntru.gateway import address
from scripts import process
from scripts.emulators import processes


def _packets(nodes: int) -> Iterator[bytes]:
    """Noise, and each kind of packet that makes a gateway work, in enrolled nodes' names."""
    for _ in range(500):
        node = random.randint(1, nodes).to_bytes(4, "big")
        yield os.urandom(random.randint(1, 512))
        yield b"\x01\x01\x31\x00" + node + os.urandom(1100)  # a sealed message
        yield b"\x01\x02\x31\x00" + node + os.urandom(2089)  # a hello
        yield b"\x01\x05" + os.urandom(2) + node + os.urandom(100)  # a record, which draws a notice
        yield b"\x01\x05\x00\x01\xff" + os.urandom(100)  # a record of an unknown node
        yield b"\x40" + node + os.urandom(4) + b"\x08\x31\xff" + os.urandom(8)  # an offer
        yield bytes([random.randrange(0x80, 0x100, 2), 0]) + os.urandom(259)  # a fragment
        yield b"\x50" + os.urandom(19)  # a request


@contextmanager
def flood(port: int, nodes: int) -> Iterator[None]:
    """`nodes` is the highest enrolled id."""
    with process.started([sys.executable, "-P", __file__, str(port), str(nodes)], processes.ENV):
        yield


def _send(port: int, nodes: int) -> None:
    packets, parent = list(_packets(nodes)), os.getppid()
    with socket.socket(type=socket.SOCK_DGRAM) as end, suppress(ConnectionRefusedError):
        end.connect((address.LOOPBACK, port))
        while os.getppid() == parent:
            for packet in packets:
                end.send(packet)


if __name__ == "__main__":
    _send(*map(int, sys.argv[1:]))
