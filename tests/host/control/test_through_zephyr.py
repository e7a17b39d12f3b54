# SPDX-License-Identifier: Apache-2.0
"""The gateway sample in Renode, between the real `ntru bridge` and simulated nodes."""

import base64
import errno
import json
import os
import re
import select
import shutil
import socket
import threading
import tty
from contextlib import contextmanager

import pytest

from ntru.fleet import backups, enrolment, gateway_files
from ntru.gateway.address import Address
from ntru.gateway.reader import Reader
from ntru.native.core import NtruError
from ntru.simulate import fleet, fleet_files
from scripts.demo import in_renode
from scripts.emulators.host import link, session
from scripts.emulators.processes import free_port, mosquitto, ntru, subscriber, wait_for
from scripts.env import ROOT
from tests.host.control.sites import image, run
from tests.host.control.test_mqtt_commands import interval, send
from tests.host.deploy.desk import desk_in
from tests.host.gateway import support
from tests.host.gateway.cable import cable_to
from tests.zephyr.application import Application
from tests.zephyr.node.test_applications import running

pytestmark = [pytest.mark.zephyr, pytest.mark.full, pytest.mark.timeout(900)]


@contextmanager
def bus(device):
    """Datagrams to the address that it yields go on the line, and what comes back goes to all."""
    line, ends, over = os.open(device, os.O_RDWR | os.O_NOCTTY), set(), threading.Event()
    tty.setraw(line)

    def carry(udp):
        heard = b""
        while not over.is_set():
            ready = select.select([line, udp], [], [], 0.1)[0]
            if udp in ready:
                message, end = udp.recvfrom(65536)
                ends.add(end)
                os.write(line, link.frame(message))
            if line in ready:
                whole, zero, heard = (heard + os.read(line, 4096)).rpartition(b"\0")
                for message in link.unframe(whole + zero):
                    for end in ends:
                        udp.sendto(message, end)

    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        (thread := threading.Thread(target=carry, args=[udp])).start()
        try:
            yield Address(*udp.getsockname())
        finally:
            over.set()
            thread.join()
            os.close(line)


class Sharing(session.Node):
    """On the bus it also hears the answers to the other node, and drops them."""

    def receive(self, message):
        try:
            return super().receive(message)
        except NtruError as error:
            if error.errno != errno.ENOENT:
                raise
            return []


@contextmanager
def gateway_for(folder, place):
    build = in_renode.build("gateway", dict(os.environ), False)
    nodes = enrolment.read(folder / enrolment.FILE)
    images = gateway_files.zephyr_images(backups.private_keys(folder), nodes)
    with desk_in(place) as desk:
        (place / "keys.bin").write_bytes(images["gateway.keys.bin"])
        desk.order(
            "include @project/boards/ntru/ntru_nrf52840dk/support/machine.resc",
            f"sysbus LoadELF @{build}/zephyr.elf",
            "runMacro $reset",
            "sysbus LoadBinary @keys.bin 0xA9000",
            'emulation SetGlobalQuantum "0.005"',
            *(f'emulation CreateUartPtyTerminal "p{n}" "{place}/uart{n}"' for n in (0, 1)),
            *(f"connector Connect sysbus.uart{n} p{n}" for n in (0, 1)),
        )
        with cable_to(place / "uart0") as cable, bus(place / "uart1") as address:
            desk.order("start")
            desk.wait_until(lambda: b"gateway ready" in cable.heard)
            yield desk, cable, address


def test_commands_the_time_and_an_image_pass_only_from_a_bridge_with_a_key(tmp_path):
    folder, store, port = (
        support.make(tmp_path, 2, sets=["ees743ep1"]),
        tmp_path / "bridge.db",
        free_port(),
    )
    # The second node is taken out of the simulation, and speaks as the release did.
    released = Sharing(*fleet_files.read(folder)[1])
    listed = json.loads((folder / fleet_files.NODES).read_text())
    (folder / fleet_files.NODES).write_text(json.dumps({**listed, "nodes": listed["nodes"][:1]}))
    os.truncate(folder / fleet_files.FLASH, 16)
    plan = fleet.plan(interval_ms=1000, mtu=32000)
    states = "SELECT node, state FROM commands ORDER BY id"

    with (
        gateway_for(folder, tmp_path / "desk") as (desk, cable, address),
        fleet.Fleet(folder, address, plan, 1) as nodes,
        mosquitto(tmp_path, port),
        subscriber(port, "ntru/+/result") as results,
    ):

        def until(statement, rows):
            wait_for(statement, lambda: support.query(store, statement) == rows, nodes.run)

        with ntru("bridge", cable.port, "--db", store) as bridge:
            until("SELECT board FROM firmware", [("simulated",)])
            assert run("send", store, "--node", 1, "--set", "interval=2") == 0
            wait_for("a warning", lambda: "only with --key" in bridge.log, nodes.run)

        # Someone at the console answers in the bridge's place, with the right id and no key.
        with open(cable.port, "wb", buffering=0) as console:
            seen = len(cable.heard)
            key_id = bytes.fromhex(
                re.findall(rb"ask .* ([0-9a-f]{8}) \w*\.", cable.heard)[0].decode()
            )
            while cable.heard[seen:].count(b"ask ") < 2:
                nodes.run(0.05)
                for crc in re.findall(rb"confirm (0x\w{8})", cable.heard[seen:])[-1:]:
                    console.write(b"mail 1\rstored %s\r" % crc)
                for serial in re.findall(rb"ask .* (\w\w)\w*\.", cable.heard[seen:])[-1:]:
                    forged = bytes.fromhex(f"{serial.decode()}300a00000001000100000009")
                    console.write(b"answer %s\r" % base64.b64encode(key_id + bytes(16) + forged))
        assert nodes.counts()["intervals_set"] == 0

        options = ("--key", folder, "--mqtt", f"mqtt://127.0.0.1:{port}", "--mqtt-commands")
        with ntru("bridge", cable.port, "--db", store, *options) as bridge:
            bridge.wait_for_line("taking commands")
            send(port, interval("a1", 1))
            wait_for("a result", lambda: results, nodes.run)
            assert json.loads(results[0].payload) == {"id": "a1", "status": "done"}
            assert nodes.counts()["intervals_set"] == 2

            # The reset after the update gives the node the bridge's time.
            assert run("update", "start", store, image(tmp_path / "new", "1.1.0"), "--all") == 0
            cable.drop_after = b" request "
            until("SELECT state FROM rollouts", [("done",)])
            until("SELECT version FROM firmware", [("1.1.0",)])
            nodes.run(6)

            # Both lose their power, while a reading waits.
            desk.order("pause")
            plan.reboots, reboots = 1, nodes.counts()["reboots"]
            wait_for("a reset", lambda: nodes.counts()["reboots"] > reboots, nodes.run)
            plan.reboots = 0
            desk.order("machine Reset", "start")
            until("SELECT boot FROM nodes", [(3,)])
            with Reader(store) as reader:
                assert [it for it in reader.history(1) if it.boot == 2][-1].time is not None

            wire, seqs = support.Udp(address), iter(range(10**6))
            support.deliver(released, wire, support.payload(next(seqs)))
            assert run("send", store, "--node", 2, "--set", "interval=60") == 0

            def is_through():
                support.deliver(released, wire, support.payload(next(seqs)))
                return support.query(store, states) == [(1, "done"), (1, "done"), (2, "done")]

            wait_for("the released node", is_through)
            assert set(released.commands) == {bytes.fromhex("010000003c")}


def test_the_program_in_the_manual(tmp_path, capsys):
    source = re.search(r"```c\n(.*?)```", (ROOT / "docs/reference/commands.md").read_text(), re.S)
    port, folder, log = free_port(), tmp_path / "fleet", tmp_path / "node.log"
    address = f'NTRU_NODE_UDP_GATEWAY="127.0.0.1:{port}"'
    theirs = Application.write(tmp_path, source[1], "NTRU=y", "NTRU_NODE=y", address)
    (tmp_path / "VERSION").write_text(
        "VERSION_MAJOR = 2\nVERSION_MINOR = 3\nPATCHLEVEL = 4\nVERSION_TWEAK = 5\nEXTRAVERSION =\n"
    )
    shutil.copytree(ROOT / "samples/minimal_node/boards", tmp_path / "boards")
    theirs.build("native_sim", env=os.environ)
    assert run("provision", folder, "--node", 7, "--build", tmp_path / "build") == 0
    command = [theirs.output("zephyr/zephyr.exe"), f"--flash={folder}/nodes/node-7.flash"]
    latest = "SELECT senml FROM readings ORDER BY id DESC LIMIT 1"

    def tell(*words):
        return run("send", folder, "--node", 7, "--set", *words, "--wait", 100)

    with support.gateway(folder, port=port):
        assert run("send", folder, "--node", 7, "--set", "interval=1") == 0
        with running(command, tmp_path):
            assert tell("valve=true") == 0 and log.read_text().count("the valve is open") == 1
            assert tell("valve=3") == 1 and "refused a value" in capsys.readouterr().out
            wait_for("the time", lambda: '"vb":true' in support.query(folder, latest)[0][0])
        with running(command, tmp_path):
            wait_for(
                "readings", lambda: support.query(folder, "SELECT boot, seq FROM nodes") >= [(2, 2)]
            )
            assert tell("valve=false") == 0 and "the valve is open" not in log.read_text()
    assert support.query(folder, "SELECT version, board FROM firmware") == [
        ("2.3.4+5", "native_sim/native")
    ]
