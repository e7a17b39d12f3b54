# SPDX-License-Identifier: Apache-2.0
"""Cortex-M0 nodes in Renode, in real time, each with its link on a pseudo-terminal.

Each has a Renode of its own. Machines in one share a clock, and in real time a machine that sleeps
stops the cycle counter of one that works.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from scripts import process
from scripts.demo import in_renode
from scripts.demo.in_renode import Failed
from scripts.demo.readings_file import Reading
from scripts.env import ROOT

BOARD = in_renode.BOARDS["sensor_node"]

_POLL = "[time.sleep(0.1) for _ in iter(lambda: os.path.exists('go'), True)]"
#: A command that waits until the file `go` exists.
WAIT = f'python "import os, time; {_POLL}"'

# Renode runs in a folder where everything has a plain name, so no path needs quoting.
_NODE = f"""\
include @project/boards/ntru/{BOARD}/support/machine.resc
sysbus LoadHEX @node-{{node}}.hex
sysbus LoadELF @node.elf
runMacro $reset
include @project/samples/sensor_node/boards/{BOARD}.resc
sysbus.usart1 CreateFileBackend $CWD/node-{{node}}.log true
emulation CreateUartPtyTerminal "link" $CWD/link-{{node}}
connector Connect sysbus.usart3 link
{WAIT}
"""

#: Renode passes a UART one byte of input in each quantum. Short ones are slow to emulate, so only
#: the first step, which has the handshake, gets the line's real speed.
_FIRST_QUANTUM, _QUANTUM = "0.0001", "0.01"

_STEP = """\
emulation SetGlobalQuantum "{quantum}"
sysbus.i2c1.sensor Temperature {reading.temperature}
sysbus.i2c1.sensor Humidity {reading.humidity}
emulation RunFor "{seconds}"
"""


def script(node: int, readings: Sequence[Reading], interval: float, steps: int) -> str:
    """The sensor goes round `readings`."""
    text = _NODE.format(node=node)
    text += _STEP.format(quantum=_FIRST_QUANTUM, reading=readings[0], seconds=1.5)
    # The node measures after a second and then at each interval; the sensor changes in between.
    for step in range(1, steps):
        reading = readings[step % len(readings)]
        text += _STEP.format(quantum=_QUANTUM, reading=reading, seconds=interval)
    return text


@contextmanager
def running(
    folder: Path, env: Mapping[str, str], commands: str, terminal: Path
) -> Iterator[Callable[[], bool]]:
    """Start Renode in `folder`, and wait until it has made `terminal`.

    Yields a function that tells whether it still runs, and raises Failed if it has gone wrong.
    """
    if not (folder / "project").exists():
        (folder / "project").symlink_to(ROOT)
    file, log = folder / f"{terminal.name}.resc", folder / f"{terminal.name}.renode.log"
    file.write_text(f"logLevel 3\n{commands}")
    # A failing command ends the script but not Renode, so `quit` stands outside it.
    command = ["renode", "--disable-xwt", "--console", "--plain"]
    command += ["-e", f"include @{file.name}", "-e", "quit"]
    with log.open("wb") as output, process.started(command, env, folder, output) as renode:

        def alive() -> bool:
            status, text = renode.poll(), log.read_text(errors="replace")
            if status or in_renode.ERROR.search(text):
                raise Failed(f"Renode failed:\n{text[-2000:]}")
            return status is None

        deadline = time.monotonic() + 2 * in_renode.START_TIMEOUT
        while not terminal.exists():
            if not alive() or time.monotonic() > deadline:
                raise Failed(f"Renode did not start:\n{log.read_text(errors='replace')[-2000:]}")
            time.sleep(0.1)
        yield alive
