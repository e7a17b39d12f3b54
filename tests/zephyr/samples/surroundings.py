# SPDX-License-Identifier: Apache-2.0
"""Robot keywords for what lies outside the two machines: keys, logs, and bytes for the line."""

import json
import random
import re
import sys
import tempfile
import zlib
from pathlib import Path

# Twister does not put the project on Robot's path.
sys.path.extend(str(Path(__file__).resolve().parents[3] / name) for name in ("", "tools"))

from ntru.fleet.provision import provision
from scripts.emulators.host import link

NODE, NEIGHBOUR, STRANGER = 1, 2, 99


class surroundings:  # Robot wants the name of the file.
    ROBOT_LIBRARY_SCOPE = "TEST"

    def provision_afresh(self, parent, set_name="ees743ep1"):
        """Returns the folder for this test's records and logs."""
        self.folder = Path(tempfile.mkdtemp(prefix="test-", dir=parent))
        self.keys = provision(self.folder, [NODE, NEIGHBOUR], set_name)
        self.seen = 0
        return str(self.folder)

    def _text(self, name):
        return (self.folder / name).read_text(errors="replace")

    def _messages(self):
        return link.unframe((self.folder / "line.bin").read_bytes())

    def new_readings(self):
        """What the gateway has printed since the last call, each as a dict by name."""
        text = self._text("readings.jsonl")
        lines = re.findall(r"confirm 0x(\w{8})\n(.*)\n", text)
        assert len(lines) == len(re.findall(r"(?m)^\[.*\n", text)), text
        assert all(int(crc, 16) == zlib.crc32(line.encode()) for crc, line in lines), text
        assert re.match(r"\ngateway ready.* checked\n", text), text
        packs, self.seen = [json.loads(line) for _, line in lines[self.seen :]], len(lines)
        return [
            {"node": pack[0]["bn"], "payload": pack[0].get("payload")}
            | {each["n"]: each.get("v", each.get("vs")) for each in pack if "n" in each}
            for pack in packs
        ]

    def gateway_should_print(self, **expected):
        readings = self.new_readings()
        assert len(readings) == 1, readings
        assert {name: str(readings[0][name]) for name in expected} == {
            name: str(value) for name, value in expected.items()
        }, readings
        return readings[0]

    def gateway_should_print_nothing(self):
        assert (readings := self.new_readings()) == [], readings

    def totals_should_be(self, **expected):
        totals = re.findall(r"totals: (.*)", self._text("gateway.log"))[-1]
        assert dict(each.split("=") for each in totals.split()) == expected, totals

    def log_should_contain(self, machine, text):
        assert text in (log := self._text(f"{machine}.log")), log

    def unused_stack(self):
        return min(map(int, re.findall(r"(\d+) of \d+ bytes of stack", self._text("node.log"))))

    def node_should_have_sent(self, count: int):
        """That many messages, with rising counters, no KEM ciphertext twice and no plain text."""
        messages = self._messages()
        counters = [int.from_bytes(message[12:16], "big") for message in messages]
        assert len(messages) == count, len(messages)
        assert counters == sorted(set(counters)), counters
        assert len({message[16:48] for message in messages}) == count
        assert not any(b"temperature" in message for message in messages)

    def bytes_for(self, kind, number: int = 0):
        """A file of bytes for the line, made from the node's message `number`, or its last."""
        message = self._messages()[number - 1]
        frame = link.frame(message)
        if kind == "unknown node":
            other = provision(self.folder / "other", [STRANGER])
            data = link.frame(link.Node(other.nodes[STRANGER].read_bytes()).send(b"?"))
        elif kind == "not SenML":
            data = link.frame(link.Node(self.keys.nodes[NEIGHBOUR].read_bytes()).send(b'"}]\n['))
        else:
            altered = bytearray(message)
            altered[500] ^= 1
            data = {
                "intact": frame,
                "noise": b"?" + random.Random(1).randbytes(300).replace(b"\0", b"?"),
                "truncated": frame[:700],
                "damaged": _damage(frame),
                "altered": link.frame(bytes(altered)),
                "oversize": link.frame(message * 2),
            }[kind]
        (path := self.folder / "inject.bin").write_bytes(data)
        return str(path)


def _damage(frame):
    """Change one byte of the content, and leave the framing as it is."""
    code = 1
    while code < 500 or frame[code] == 1:
        code += frame[code]
    return frame[: code + 1] + bytes([frame[code + 1] % 255 + 1]) + frame[code + 2 :]
