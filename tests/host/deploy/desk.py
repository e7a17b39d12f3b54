# SPDX-License-Identifier: Apache-2.0
"""Boards on a desk, in a Renode that keeps to the clock."""

import os
import re
import time
from contextlib import contextmanager

from intelhex import IntelHex

from scripts import process
from scripts.env import ROOT

#: Seconds for any one thing to happen, on a busy machine.
PATIENCE = 400
BUTTON = "project/boards/ntru/ntru_nrf52840dk/support/button.resc"


def text_of(file):
    return file.read_text(errors="replace") if file.exists() else ""


class Desk:
    def __init__(self, folder, monitor, renode):
        self.folder, self.monitor, self.renode = folder, monitor, renode
        self.boards = []
        self.orders = 0
        self.on_air = False

    def lay_cables(self):
        self.order('emulation CreateUARTHub "line"', 'emulation CreateBLEMedium "air"')
        self.order('emulation SetGlobalQuantum "0.005"')

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.renode.poll() is None and time.monotonic() < deadline, self.log("gateway")[
                -3000:
            ]
            time.sleep(0.1)

    def wait_for(self, pattern, log, start=0):
        deadline = time.monotonic() + PATIENCE
        while not (found := re.compile(pattern).search(text := self.log(log), start)):
            alive = self.renode.poll() is None
            assert alive and time.monotonic() < deadline, (pattern, text[start:][-3000:])
            time.sleep(0.2)
        return found

    def log(self, name):
        return text_of(self.folder / f"{name}.log")

    def order(self, *commands):
        self.orders += 1
        # The monitor echoes what it is given, so the mark must differ from its own command.
        mark = f'python "print({self.orders} * 1000003)"'
        os.write(self.monitor, "\n".join([*commands, mark, ""]).encode())
        self.wait_for(str(self.orders * 1000003), "renode")
        log = self.log("renode")
        assert not re.search("There was an error|No such command", log), log[-3000:]

    def keep_radio_time(self):
        """Bluetooth runs only with a quantum that makes everything slow."""
        self.on_air = True
        self.order("pause", "sysbus.radio PaceEmulation", "start")

    def flash(self, board, hex_file, wired):
        """Makes a board with blank flash, and writes to it as a programmer does."""
        commands = ["pause", "mach clear", f'$global.name="{board}"']
        commands += [
            "include @project/boards/ntru/ntru_nrf52840dk/support/machine.resc",
            "include @project/samples/sensor_node/boards/ntru_nrf52840dk.resc",
            f"sysbus WriteDoubleWord 0x100000A4 {len(self.boards) + 1}",
            f"sysbus.uart0 CreateFileBackend $CWD/{board}.log true",
            f'emulation CreateUartPtyTerminal "{board}_port" "{self.folder / board}.port"',
            f"connector Connect sysbus.uart0 {board}_port",
            "connector Connect sysbus.radio air",
            *([] if board == "gateway" else [f"include @{BUTTON}"]),
            *(["connector Connect sysbus.uart1 line"] if wired else []),
        ]
        content = IntelHex(str(hex_file))
        for start, end in content.segments():
            content.tobinfile(str(self.folder / f"{board}-{start}.bin"), start, end - 1)
            commands.append(f"sysbus LoadBinary @{board}-{start}.bin {start}")
        self.order(*commands, "runMacro $reset", "sysbus.cpu IsHalted true", "start")
        self.boards.append(board)

    def switch_on(self, board):
        self.order(f'mach set "{board}"', "sysbus.cpu IsHalted false")


@contextmanager
def desk_in(folder):
    folder.mkdir()
    (folder / "project").symlink_to(ROOT)
    os.mkfifo(folder / "monitor")
    monitor = os.open(folder / "monitor", os.O_RDWR)
    command = ["sh", "-c", "exec renode --disable-xwt --console --plain -e 'logLevel 3' <monitor"]
    try:
        with (
            (folder / "renode.log").open("wb") as output,
            process.started(command, cwd=folder, output=output) as renode,
        ):
            yield Desk(folder, monitor, renode)
    finally:
        os.close(monitor)
