# SPDX-License-Identifier: Apache-2.0
"""Fleets, single nodes and lines of SenML for the gateway's tests."""

import json
import os
import select
import socket
import sqlite3
import tty
from contextlib import closing
from decimal import Decimal

import pytest

from ntru import cli, secretfiles
from ntru.fleet import enrolment
from ntru.gateway import pack
from ntru.gateway.folder import STORE
from ntru.gateway.repeats import Arrival, Try
from ntru.simulate import fleet_files
from scripts.emulators.host import link, senml, session
from scripts.emulators.processes import PATIENCE, ntru

SET = "ees443ep1"
#: For a node that has no channel, and so takes no fragments.
WHOLE = ("--udp-mtu", 32000)


def make(folder, nodes=1, sealed=0, sets=(SET,)):
    fleet_files.create(folder / "fleet", range(1, nodes + 1), sets, sealed)
    return folder / "fleet"


def gateway(folder, *arguments, port=0):
    return ntru("gateway", folder, "--udp", port, *arguments)


def query(store, statement):
    with closing(sqlite3.connect(store / STORE if store.is_dir() else store)) as db:
        return db.execute(statement).fetchall()


def relist(folder, change):
    nodes = change(enrolment.read(folder / enrolment.FILE))
    secretfiles.write(folder, {enrolment.FILE: enrolment.dump(nodes)}, force=True)


def payload(seq, boot=1, age_ms=0):
    return senml.encode([senml.Value("temperature", "Cel", Decimal("21.50"))], boot, seq, age_ms)


def line(seq, *records, node=1, boot=1):
    """As the Zephyr gateway prints it."""
    head = [{"bn": f"node-{node}:", "n": "boot", "v": boot}, {"n": "seq", "v": seq}]
    rest = records or [{"n": "temperature", "u": "Cel", "v": 21.5}]
    return json.dumps([*head, {"n": "age", "u": "s", "v": 2}, *rest], separators=(",", ":"))


def add_lines(store, lines, now):
    """Store them as received at `now`. Returns how many were new."""
    added = 0
    with store.transaction():
        for each in lines:
            store.meet((parsed := pack.parse(each)).node)
            added += store.add(0, each, Try(parsed, Arrival(), None), now)
    return added


def bridge(folder, lines, *arguments):
    """Append `lines` to a log, run a bridge over it, and return the exit code."""
    with open(folder / "console.log", "a") as log:
        log.writelines(each + "\n" for each in lines)
    words = ("bridge", folder / "console.log", "--db", folder / "bridge.db", *arguments)
    return cli.main(list(map(str, words)))


class Udp:
    def __init__(self, address):
        family, peer = address.resolve()
        self.socket = socket.socket(family, socket.SOCK_DGRAM)
        self.socket.connect(peer)
        self.send = self.socket.send

    def __del__(self):
        self.socket.close()

    def receive(self, timeout=PATIENCE):
        self.socket.settimeout(timeout)
        return self.socket.recv(65536)


class Pty:
    """A serial line whose device is a link, as under /dev/serial/by-id."""

    def __init__(self, path):
        self.master, self._slave = os.openpty()
        tty.setraw(self._slave)
        path.unlink(missing_ok=True)
        path.symlink_to(os.ttyname(self._slave))
        self._path = path

    def unplug(self):
        self._path.unlink()
        os.close(self.master)
        os.close(self._slave)

    def send(self, message):
        os.write(self.master, link.frame(message))

    def receive(self):
        data = b""
        while not (messages := link.unframe(data)):
            assert select.select([self.master], [], [], PATIENCE)[0]
            data += os.read(self.master, 1 if data.count(0) > 1 else 4096)
        return messages[0]


def require_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")


def node(folder, place=0, reserved=0):
    return session.Node(*fleet_files.read(folder)[place], reserved)


def deliver(end, wire, *payloads):
    """Over a wire that loses nothing, until all are acknowledged."""
    end.readings.extend(payloads)
    while end.readings:
        for message in end.poll():
            wire.send(message)
        for message in end.receive(wire.receive()):
            wire.send(message)
