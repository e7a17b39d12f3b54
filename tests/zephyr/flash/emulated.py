# SPDX-License-Identifier: Apache-2.0
"""A node that runs in Renode by the clock, on a line that `ntru gateway` serves when asked to."""

import json
import os
import re
import time
from contextlib import contextmanager

from scripts import process
from scripts.emulators import processes
from tests.host.gateway.support import query

#: Seconds, for a machine that is busy with other work.
PATIENCE = 400


class Site:
    def __init__(self, folder, monitor):
        self.folder, self.fleet, self._monitor, self._heard = folder, folder / "fleet", monitor, 0

    def renode(self, *commands):
        """With the emulation paused."""
        os.write(self._monitor, "\n".join(["pause", *commands, "start", ""]).encode())

    @property
    def log(self):
        path = self.folder / "node.log"
        return path.read_text(errors="replace") if path.exists() else ""

    def wait_for(self, get):
        deadline = time.monotonic() + PATIENCE
        while not (found := get()):
            assert time.monotonic() < deadline, self.log[-3000:]
            time.sleep(0.3)
        return found

    def hear(self, *patterns):
        """In this order, after all that was heard before. Returns the last match."""
        for pattern in map(re.compile, patterns):
            found = self.wait_for(lambda: pattern.search(self.log, self._heard))  # noqa: B023
            self._heard = found.end()
        return found

    def gateway(self):
        return processes.ntru("gateway", self.fleet, "--serial", self.folder / "line")

    def readings(self):
        """Each one's values by name, in the order of arrival."""
        packs = query(self.fleet, "SELECT senml FROM readings ORDER BY id")
        return [{each["n"]: each.get("v") for each in json.loads(pack)} for (pack,) in packs]

    def wait_for_reading(self, boot, seq):
        statement = f"SELECT 1 FROM readings WHERE boot = {boot} AND seq >= {seq}"
        self.wait_for(lambda: query(self.fleet, statement))


@contextmanager
def running(folder, script, console, line):
    """`script` makes the machine, which has these two UARTs. It runs in `folder`."""
    script += f"""
        sysbus.{console} CreateFileBackend @{folder}/node.log true
        emulation CreateUartPtyTerminal "line" "{folder}/line"
        connector Connect sysbus.{line} line
        emulation SetGlobalQuantum "0.01"
        start
    """
    (folder / "site.resc").write_text(f"logLevel 3\n{script}")
    os.mkfifo(folder / "monitor")
    command = ["sh", "-c", "exec renode --disable-xwt --console --plain site.resc < monitor"]
    monitor = os.open(folder / "monitor", os.O_RDWR)
    try:
        with (folder / "renode.log").open("wb") as log, process.started(command, None, folder, log):
            yield Site(folder, monitor)
    finally:
        os.close(monitor)
