# SPDX-License-Identifier: Apache-2.0
"""Machines with several addresses, and serial lines that are absent or die without a word."""

import ctypes
import socket
import struct

import pytest

from ntru.gateway.address import Address
from ntru.simulate import fleet
from scripts.emulators.processes import PATIENCE, ntru, wait_for
from tests.host.gateway import support
from tests.host.gateway.support import WHOLE, Pty, Udp, deliver, gateway, line, make, payload, query

SO_ATTACH_FILTER = 26


@pytest.mark.parametrize("host", ["0.0.0.0", "[::]"])
def test_answers_come_from_the_address_that_was_asked(tmp_path, host):
    if host == "[::]":
        support.require_ipv6()
    folder = make(tmp_path, 3)
    with gateway(folder, *WHOLE, port=f"{host}:0") as running:
        for place, asked in enumerate(["127.0.0.2", "127.0.0.1", "127.9.8.7"]):
            wire = Udp(Address(asked, running.udp.port))  # Connected: it hears no other address.
            deliver(support.node(folder, place), wire, payload(0), payload(1))
    assert query(folder, "SELECT readings FROM nodes") == [(2,)] * 3


@pytest.mark.parametrize("mtu", [20, 512])
def test_a_clean_link_has_no_rejects(tmp_path, mtu):
    folder = make(tmp_path, 10, sealed=2)
    plan = fleet.plan(readings=3, interval_ms=0, mtu=mtu, retry_ms=20_000)
    with gateway(folder, "--udp-mtu", mtu) as running:
        with fleet.Fleet(folder, running.udp, plan, 0) as nodes:
            wait_for("the fleet", lambda: nodes.run(0.05) == 0, pause=id)
        assert running.stop() == 0
    assert query(folder, "SELECT sum(readings), sum(rejects) FROM nodes") == [(30, 0)]
    assert query(folder, "SELECT * FROM rejects") == []


def test_a_serial_line_that_is_absent_at_the_start_is_served_when_it_comes(tmp_path):
    folder, device = make(tmp_path, 2), tmp_path / "tty"
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        adapter = f"socket://127.0.0.1:{server.getsockname()[1]}"
        with gateway(folder, *WHOLE, "--serial", device, "--serial", adapter) as running:
            assert str(device) in running.wait_for_line("trying to open it again")
            assert adapter in running.wait_for_line("trying to open it again", 2)
            deliver(support.node(folder, 0), Udp(running.udp), payload(0))
            wire = Pty(device)
            running.wait_for_line(f"{device} is back")
            deliver(support.node(folder, 1), wire, payload(0))
            server.listen()
            running.wait_for_line(f"{adapter} is back")
    wire.unplug()
    assert query(folder, "SELECT readings FROM nodes") == [(1,), (1,)]


def test_a_bridge_waits_for_its_port(tmp_path):
    with ntru("bridge", "/dev/serial/by-id/absent", "--db", tmp_path / "bridge.db") as running:
        assert "No such file" in running.wait_for_line("trying to open it again")
        assert running.stop() == 0


@pytest.mark.full
def test_an_adapter_that_loses_power_is_called_again_within_a_minute(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        source = f"socket://127.0.0.1:{server.getsockname()[1]}"
        with ntru("bridge", source, "--db", tmp_path / "bridge.db") as running:
            with server.accept()[0] as dead:
                # A filter of one instruction, "return 0": the socket hears and says nothing more.
                deaf = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0))
                program = struct.pack("HP", 1, ctypes.addressof(deaf))
                dead.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, program)
                server.settimeout(60)
                again = server.accept()[0]
            with again:
                running.wait_for_line("is back")
                again.sendall(f"{line(0)}\n".encode())
                wait_for(
                    "the reading", lambda: query(tmp_path / "bridge.db", "SELECT * FROM nodes")
                )
