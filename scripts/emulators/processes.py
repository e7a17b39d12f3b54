# SPDX-License-Identifier: Apache-2.0
"""A gateway, a bridge and a Mosquitto as processes on loopback, for demos, benchmarks and tests."""

import getpass
import json
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion

from ntru.gateway import address
from ntru.gateway.folder import STORE
from scripts import process
from scripts.env import ROOT, debian

#: Generous, for a machine that is busy with other work.
PATIENCE = 120

ENV = {**os.environ, "PYTHONPATH": f"{ROOT}:{ROOT / 'tools'}"}
NTRU = (sys.executable, "-m", "ntru")

T = TypeVar("T")


def wait_for(
    what: str, get: Callable[[], T | None], pause: Callable[[float], object] = time.sleep
) -> T:
    """The first true result of `get`."""
    deadline = time.monotonic() + PATIENCE
    while not (found := get()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE} s for {what}")
        pause(0.03)
    return found


class Command:
    """`ntru gateway` or `ntru bridge`, once it is ready."""

    def __init__(self, child: subprocess.Popen[bytes], log: Path) -> None:
        self.child, self._log = child, log
        self.ready: dict[str, Any] = json.loads(self.wait_for_line('"event": "ready"'))

    @property
    def udp(self) -> address.Address:
        return address.parse(self.ready["udp"][0])

    @property
    def log(self) -> str:
        return self._log.read_text()

    def wait_for_line(self, part: str, times: int = 1) -> str:
        def find() -> str | None:
            ended = self.child.poll() is not None
            lines = [line for line in self.log.split("\n")[:-1] if part in line]
            if ended and len(lines) < times:
                raise ChildProcessError(f"it ended without printing {part!r}:\n{self.log}")
            return lines[times - 1] if len(lines) >= times else None

        return wait_for(repr(part), find)

    def memory_mb(self) -> float:
        """The peak of its resident set, in millions of bytes."""
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024 / 1e6

    def stop(self) -> int:
        self.child.terminate()
        return self.child.wait(PATIENCE)


@contextmanager
def ntru(*arguments: object, env: Mapping[str, str] = ENV) -> Iterator[Command]:
    """Leaving the block ends it with SIGKILL."""
    command = [*NTRU, *map(str, arguments), "--json"]
    with tempfile.NamedTemporaryFile() as log, process.started(command, env, output=log) as child:
        yield Command(child, Path(log.name))


def count(folder: Path, aggregate: str) -> int:
    """Over the nodes in a gateway's store, of any version."""
    with closing(sqlite3.connect(folder / STORE, PATIENCE)) as db:
        return int(db.execute(f"SELECT {aggregate} FROM nodes").fetchone()[0])


def free_port() -> int:
    with socket.create_server((address.LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def mosquitto(folder: Path, port: int, settings: str = "allow_anonymous true") -> Iterator[None]:
    debian.require("mosquitto")
    config, log = folder / "mosquitto.conf", folder / "mosquitto.log"
    # As root it would turn into a user who cannot read `folder`.
    common = f"user {getpass.getuser()}\nmax_queued_messages 0\nset_tcp_nodelay true\n"
    config.write_text(f"{common}listener {port} {address.LOOPBACK}\n{settings}\n")
    command = [shutil.which("mosquitto") or "/usr/sbin/mosquitto", "-c", str(config)]
    with log.open("wb") as output, process.started(command, output=output) as child:
        wait_for("Mosquitto", lambda: " running" in log.read_text() or child.poll() is not None)
        if child.poll() is not None:
            raise ChildProcessError(f"Mosquitto did not start:\n{log.read_text()}")
        yield
        child.terminate()  # It saves its sessions.
        child.wait(PATIENCE)


@contextmanager
def subscriber(
    port: int, topic: str = "#", prepare: Callable[[paho.Client], object] = id
) -> Iterator[list[paho.MQTTMessage]]:
    """The messages so far. Its session outlives a restart of a broker that has persistence."""
    messages: list[paho.MQTTMessage] = []
    subscribed: list[bool] = []
    client = paho.Client(CallbackAPIVersion.VERSION2, os.urandom(8).hex(), clean_session=False)
    client.on_message = lambda _client, _user, message: messages.append(message)
    client.on_subscribe = lambda *_: subscribed.append(True)
    client.reconnect_delay_set(1, 1)
    prepare(client)
    client.connect(address.LOOPBACK, port)
    client.subscribe(topic, qos=1)
    client.loop_start()
    try:
        wait_for("the subscription", lambda: subscribed)
        yield messages
    finally:
        client.disconnect()
        client.loop_stop()
