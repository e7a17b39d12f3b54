# SPDX-License-Identifier: Apache-2.0
"""The shells that provisioning talks to: that of samples/factory, and a Zephyr gateway's."""

import re
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import serial

from ntru import keys
from ntru.console import Failure
from ntru.fleet import enrolment, images
from ntru.keys import keyfiles, keystore
from ntru.serialport import open_port

_FACTORY_VERSION = "1"
_PIECE = 64
_REFUSAL = r"(?:\S+\$ )?(error: .*|\w+: (command not found|wrong parameter count))"
_ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class Shell:
    def __init__(self, port: serial.Serial, timeout: float) -> None:
        self.port, self.timeout = port, timeout
        self._pending = b""

    def ask(self, command: str, answer: str) -> re.Match[str]:
        """Type a line, and wait for one that matches. No message quotes it: it may be secret."""
        self._pending = b""
        self.port.write(command.encode() + b"\r")
        return self.expect(name_of(command), answer)

    def expect(self, name: str, answer: str, longer: float = 0) -> re.Match[str]:
        """Wait for a further line of the answer to the command `name`."""
        deadline = time.monotonic() + self.timeout + longer
        while time.monotonic() < deadline:
            if b"\n" not in self._pending:
                self._pending += self.port.read(self.port.in_waiting or 1)
                continue
            raw, self._pending = self._pending.split(b"\n", 1)
            line = _ESCAPE.sub("", raw.decode(errors="replace")).strip()
            if found := re.search(answer, line):
                return found
            if refusal := re.match(_REFUSAL, line):
                raise Failure(f"{self.port.port} answers `{name}` with: {refusal[1]}")
        raise Failure(
            f"{self.port.port} did not answer `{name}` in {self.timeout:g} s. Check the port and "
            "the baud rate, and that a node runs samples/factory or a gateway this release"
        )


def name_of(command: str) -> str:
    return " ".join(command.split()[:2])


@contextmanager
def connect(device: str, baud: int, timeout: float) -> Iterator[Shell]:
    with open_port(device, baud, timeout=0.1, write_timeout=timeout) as port:
        port.write(b"\r")  # Ends whatever was half typed. Its answer must not be taken for ours.
        time.sleep(0.2)
        port.reset_input_buffer()
        yield Shell(port, timeout)


def node_partitions(shell: Shell) -> dict[str, bool]:
    """The partitions that the node has, and whether each is blank."""
    found = shell.ask("factory status", r"factory version=(\d+) (.*)")
    if found[1] != _FACTORY_VERSION:
        raise Failure(f"the node's factory image has version {found[1]}: upgrade ntru")
    return {name: state == "blank" for name, state in re.findall(r"(\w+)=(\w+)", found[2])}


def erase_node(shell: Shell) -> None:
    shell.ask("factory erase", r"\berased$")


def write_node(shell: Shell, parts: Mapping[str, bytes], advance: Callable[[int], None]) -> None:
    """The node checks each line, and reads it back from flash. Its record goes last."""
    for name in sorted(parts, key=lambda name: name == "record"):
        data = images.padded(parts[name])
        for at in range(0, len(data), _PIECE):
            words = (name, str(at), data[at : at + _PIECE].hex())
            crc = zlib.crc32("".join(words).encode())
            shell.ask(f"factory write {' '.join(words)} {crc:08x}", rf"wrote {name} {at}$")
            advance(len(parts[name][at : at + _PIECE]))


def gateway_key(shell: Shell, set_name: str | None) -> keys.Key:
    """Its newest, of this set if one is named."""
    shown = shell.ask(f"ntru key show {set_name or ''}", r"public key: \S+")
    return keyfiles.decode(shown[0].encode())[0]


def enrol(shell: Shell, node: enrolment.Enrolment) -> None:
    line = keystore.enrol_line(node.node, node.secret, node.public_key).decode().strip()
    shell.ask(line, rf"enrolled node {node.node}$")


def revoke(shell: Shell, node: int) -> None:
    shell.ask(f"ntru node revoke {node}", rf"revoked node {node}$|error: no such node")
