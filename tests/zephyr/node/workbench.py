# SPDX-License-Identifier: Apache-2.0
"""Robot keywords for the Cortex-M0 node alone. Its gateway runs here, between steps of Renode."""

import os
import re
import sys
import tempfile
from pathlib import Path

from robot.libraries.BuiltIn import BuiltIn

ROOT = Path(__file__).resolve().parents[3]
# Twister does not put the project on Robot's path.
sys.path += [str(ROOT), str(ROOT / "tools")]

from ntru.keys import keystore, records  # noqa: E402
from scripts.emulators.host import link, session  # noqa: E402

SUPPORT = ROOT / "boards/ntru/ntru_stm32f072b_disco/support"
NODE, SET = 1, "ees743ep1"
KEYS, STORAGE, RECORD, SEED = 0x08016800, 0x0801B800, 0x0801D800, 0x0801F000
PATIENCE = 300  # steps
KEY_RECORD = 7  # a message's type
NAMES = (b"boot", b"seq")  # in CBOR each is followed by the label of its value


def renode(command):
    return BuiltIn().run_keyword("Execute Command", command).strip()


class workbench:  # Robot wants the name of the file.
    ROBOT_LIBRARY_SCOPE = "TEST"

    def prepare_the_node(self, elf, timed: bool = False, rotated: bool = False):
        """With `rotated` the gateway has a newer key, whose records `Serve` may withhold."""
        elf = Path(elf.removeprefix("@"))
        self.folder = Path(tempfile.mkdtemp(prefix="test-", dir=elf.parents[1]))
        self.addresses = {}
        self.heard = 0
        self.keys_sent = 0

        platform = (SUPPORT / "board.repl").read_text()
        if timed:
            renode(f"include @{Path(__file__).with_name('TimedUsart.cs')}")
            platform = platform.replace("UART.STM32F7_USART", "Ntru.TimedUsart")
        script = (SUPPORT / "machine.resc").read_text()
        script = script.replace("$ORIGIN/board.repl", f"@{self._file('board.repl', platform)}")
        renode(f"include @{self._file('machine.resc', script.replace('$ORIGIN', f'@{SUPPORT}'))}")
        renode(f"sysbus LoadELF @{elf}")
        renode("runMacro $reset")
        # A Cortex-M0 has only the hard fault, but Renode's takes the usage fault of larger cores.
        renode(f"sysbus WriteDoubleWord 0x08000018 {renode('sysbus ReadDoubleWord 0x0800000C')}")
        renode('emulation SetGlobalQuantum "0.002"')
        renode("emulation SetGlobalAdvanceImmediately true")
        renode(f"sysbus.usart1 CreateFileBackend @{self.folder}/node.log true")
        renode(f"sysbus.usart3 CreateFileBackend @{self.folder}/line.bin true")

        secret, own, known = os.urandom(32), records.private_key(SET), records.private_key(SET)
        self._load(RECORD, keystore.node_record(NODE, secret, session.public_key(known)))
        self._load(KEYS, keystore.node_image(keystore.node_key_record(NODE, own)))
        self._load(SEED, records.seed(os.urandom(32)))
        self.gateway = session.Gateway(
            [records.private_key(SET), known] if rotated else [known],
            {NODE: session.Enrolment(secret, session.public_key(own))},
        )

    def _file(self, name, content):
        (path := self.folder / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return path

    def _load(self, address, content):
        renode(f"sysbus LoadBinary @{self._file('load.bin', content)} {address:#x}")

    def attach_the_sensor(self):
        renode(f"include @{ROOT}/samples/sensor_node/boards/ntru_stm32f072b_disco.resc")

    def erase_the_settings(self):
        self._load(STORAGE, b"\xff" * (RECORD - STORAGE))

    def put_on_the_line(self, data: bytes):
        write = "self.Machine['sysbus.usart3'].WriteChar"
        path = self._file("down.bin", data)
        renode(f"python \"for b in bytearray(open('{path}', 'rb').read()): {write}(b)\"")

    def _news(self):
        messages = link.unframe((self.folder / "line.bin").read_bytes())
        news, self.heard = messages[self.heard :], len(messages)
        return news

    def run_alone(self, seconds):
        renode(f'emulation RunFor "{seconds}"')
        self._news()

    def serve(self, seconds: float, step: float = 0.1, keys: int = 0):
        """The gateway answers within `step`. So many of its key records get onto the line."""
        for _ in range(round(seconds / step)):
            renode(f'emulation RunFor "{step}"')
            for answer in [each for got in self._news() for each in self.gateway.receive(got)]:
                if answer[1] == KEY_RECORD:
                    if self.keys_sent >= keys:
                        continue
                    self.keys_sent += 1
                self.put_on_the_line(link.frame(answer))

    def _readings(self):
        found = (
            ".".join(str(re.search(name + rb"\x02(.)", each.payload, re.S)[1][0]) for name in NAMES)
            for each in self.gateway.delivered
        )
        return list(dict.fromkeys(found))

    def serve_until_readings_are(self, *expected, step: float = 0.1, keys: int = 0):
        """Each is boot.seq, of all that the gateway has had."""
        for _ in range(PATIENCE):
            if len(self._readings()) < len(expected):
                self.serve(step, step, keys)
        assert self._readings() == list(expected), (self._readings(), self._log())

    def run_alone_until(self, pattern):
        for _ in range(PATIENCE):
            if not self.times_said(pattern):
                self.run_alone(0.2)
        self.should_have_said(pattern)

    def _log(self):
        return (self.folder / "node.log").read_text(errors="replace")

    def times_said(self, pattern):
        return len(re.findall(pattern, self._log()))

    def should_have_said(self, *patterns):
        assert all(map(self.times_said, patterns)), (patterns, self._log())

    def stack_should_have_room(self):
        unused = re.findall(r"(\d+) of \d+ bytes of stack", self._log())
        assert min(map(int, unused)) >= 128, unused

    def patch(self, function, instruction):
        """Returns what was there."""
        if function not in self.addresses:  # A reset makes Renode forget the symbols.
            self.addresses[function] = renode(f'sysbus GetSymbolAddress "{function}"')
        address = self.addresses[function]
        before = renode(f"sysbus ReadWord {address}")
        renode(f"sysbus WriteWord {address} {instruction}")
        return before
