# SPDX-License-Identifier: Apache-2.0
"""Robot keywords for sessions: what an operator has, types and reads."""

import json
import re
import sys
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile
from robot.libraries.BuiltIn import BuiltIn

# Twister does not put the project on Robot's path.
sys.path.extend(str(Path(__file__).resolve().parents[3] / name) for name in ("", "tools"))

from ntru.fleet import backups
from ntru.fleet.gatewayshell import LoggedIn
from ntru.fleet.provision import provision
from ntru.fleet.serialshell import Shell
from scripts.emulators.host import link

#: Seconds, for a machine that is busy with other work.
PATIENCE = 300
BATCH = 9


class Console:
    """The gateway's console as a serial port. Time passes while it is read."""

    port, in_waiting, step = "the console", 0, 0.04

    def __init__(self, folder):
        self.folder, self.seconds = folder, 0
        self.seen = (folder / "gateway.log").stat().st_size

    def write(self, data):
        (path := self.folder / "typed.bin").write_bytes(data)
        BuiltIn().run_keyword("Feed", "uart0", str(path))

    def read(self, _size):
        BuiltIn().run_keyword("Run For", self.step)
        self.seconds += self.step
        assert self.seconds < 5, "no answer"
        data = (self.folder / "gateway.log").read_bytes()[self.seen :]
        self.seen += len(data)
        return data


class operator_desk:  # Robot wants the name of the file.
    ROBOT_LIBRARY_SCOPE = "TEST"

    def provision_fleet(self, parent, count: int = 1, device_keys: bool = False):
        """Nodes `count` down to 1, so that node 1 is the last in the gateway's list."""
        self.folder = Path(tempfile.mkdtemp(prefix="test-", dir=parent))
        provision(self.folder, range(count, 0, -1), device_keys=device_keys)
        self.read = {}
        self.credentials = backups.private_keys(self.folder)
        return str(self.folder)

    def provision_for(self, shown_key, node: int):
        """Returns the line that enrols this further node."""
        (path := self.folder / "shown.txt").write_text(shown_key)
        provision(self.folder, [node], gateway_key=path)
        return self.enrolment_of(node)

    def enrolment_of(self, node):
        return (self.folder / f"node-{node}.enrol.txt").read_text().rstrip("\n")

    def give_command(self, command, *patterns):
        """Returns the last match, and the seconds that it took. A backup is the next login."""
        console = Console(self.folder)
        text = LoggedIn(Shell(console, PATIENCE), self.credentials).run(command).text
        found = [re.findall(pattern, text) for pattern in patterns]
        assert all(found), (patterns, text)
        if command == "ntru backup":
            (path := self.folder / "gateway.backup").write_text(text)
            self.credentials = backups.private_keys(path)
        return found[-1], console.seconds

    def use_the_button(self):
        self.credentials = []

    def news(self, machine, reader="news"):
        """The whole lines that the machine has printed since this reader last asked."""
        text = (self.folder / f"{machine}.log").read_text(errors="replace")
        start, end = self.read.get((machine, reader), 0), text.rfind("\n") + 1
        self.read[machine, reader] = end
        return text[start:end]

    def should_say(self, machine, *patterns):
        """Returns what the last pattern matched."""
        text = self.news(machine)
        found = [re.findall(pattern, text) for pattern in patterns]
        assert all(found), (patterns, text)
        return found[-1]

    def should_have_said(self, machine, text):
        assert text in (log := (self.folder / f"{machine}.log").read_text(errors="replace")), log

    def readings_should_be(self, *expected):
        """Each is boot.seq. Returns the readings, as dicts by name."""
        packs = map(json.loads, re.findall(r"\[\{.*", self.news("gateway", "readings")))
        found = [{each["n"]: each.get("v", each.get("vs")) for each in pack} for pack in packs]
        assert [f"{each['boot']}.{each['seq']}" for each in found] == list(expected), found
        return found

    def has_said(self, machine, *patterns):
        text = (self.folder / f"{machine}.log").read_text(errors="replace")
        return all(re.search(pattern, text) for pattern in patterns)

    def _sent(self):
        return link.unframe((self.folder / "line.bin").read_bytes())

    def handshakes_should_be(self, count: int):
        """That many different hellos, no counter or ciphertext twice, and no plain text."""
        messages = self._sent()
        hellos = list(dict.fromkeys(message for message in messages if len(message) > 1000))
        counters = [int.from_bytes(hello[12:16], "big") for hello in hellos]
        assert len(hellos) == count, counters
        assert counters == sorted(set(counters)), counters
        assert len({hello[16:48] for hello in hellos}) == count
        assert not any(b"temperature" in message for message in messages)

    def last_reading_should_take_at_most(self, size: int):
        *_, last = (message for message in self._sent() if message[1] == BATCH)
        assert len(last) <= size, last

    def stack_should_have_room(self, machine="node"):
        unused = re.findall(r"(\d+) of \d+ bytes of stack", self.news(machine, "stack"))
        assert min(map(int, unused)) >= 128, unused

    def address_of(self, image, symbol):
        with open(image, "rb") as file:
            table = ELFFile(file).get_section_by_name(".symtab")
            return table.get_symbol_by_name(symbol)[0]["st_value"]

    def file_of(self, text):
        (path := self.folder / "typed.bin").write_text(text + "\r")
        return str(path)

    def file_of_all_sent(self):
        frames = b"".join(map(link.frame, dict.fromkeys(self._sent())))
        (path := self.folder / "replay.bin").write_bytes(frames)
        return str(path)
