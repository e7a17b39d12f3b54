# SPDX-License-Identifier: Apache-2.0
"""What a UDP port drops unread when it is behind. The test is the gateway's loop."""

import socket
from contextlib import ExitStack, closing

import pytest

from ntru.gateway.address import LOOPBACK, Address, parse
from ntru.gateway.folder import Folder
from ntru.gateway.hub import Hub
from ntru.gateway.ports import UdpPort
from ntru.gateway.store import Store
from tests.host.gateway import support
from tests.host.gateway.support import Udp, payload

#: They take over a quarter of the buffer, and fit in it.
BUFFER, FLOOD = 200_000, 250


class Rig:
    def __init__(self, folder, stack):
        self.folder = support.make(folder)
        self.hub = stack.enter_context(closing(Hub(stack.enter_context(Store(folder / "db")))))
        keys, nodes = Folder(self.folder).read()
        self.hub.set_keys(keys)
        self.hub.set_nodes(nodes)
        self.port = stack.enter_context(
            closing(UdpPort(self.hub, Address(LOOPBACK, 0), 32000, 250))
        )
        self.port._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, BUFFER)

    def wire(self):
        return Udp(parse(self.port.name))

    def serve(self):
        """Returns how many datagrams were dropped unread."""
        for _ in range(FLOOD):
            self.port.serve()
        self.hub.commit()
        self.port.release()
        return self.port.take_drops()["overload"]

    def exchange(self, end, wire, before=(), after=()):
        for each in before:
            each.send(b"\x01junk")
        wire.send(end.poll()[0])
        for each in after:
            each.send(b"\x01junk")
        shed = self.serve()
        end.receive(wire.receive(timeout=5))
        return shed


@pytest.fixture
def rig(tmp_path):
    with ExitStack() as stack:
        yield Rig(tmp_path, stack)


def test_a_little_junk_is_read_and_counted(rig):
    assert rig.exchange(support.node(rig.folder), rig.wire(), [rig.wire()] * 40) == 0


def test_a_new_node_is_served_amid_junk_from_one_source(rig):
    end, junk = support.node(rig.folder), [rig.wire()]
    assert rig.exchange(end, rig.wire(), junk * 170, junk * 150) > 100


@pytest.mark.parametrize("in_its_name", [False, True])
def test_a_proven_node_is_served_amid_junk_from_anywhere(rig, in_its_name):
    end, wire = support.node(rig.folder), rig.wire()
    rig.exchange(end, wire)
    junk = [wire if in_its_name else rig.wire() for _ in range(FLOOD)]
    end.readings.append(payload(0))
    shed = rig.exchange(end, wire, junk[:20], junk[20:])
    assert not end.readings and (shed == 0) == in_its_name
