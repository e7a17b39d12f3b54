# SPDX-License-Identifier: Apache-2.0
"""Builds the two samples, provisions them afresh, and runs them in Renode."""

import re
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from ntru.fleet.provision import provision
from ntru.native.cbuild import BuildError
from scripts import process
from scripts.demo.readings_file import Reading
from scripts.demo.renode_log import Failed, Outcome, read_outcome
from scripts.emulators import renode_trace, sample_build
from scripts.emulators.sample_build import tail
from scripts.env import ROOT, say

__all__ = ["Failed", "Outcome", "emulate", "run"]

NODE_ID = 1
BOARDS = {"sensor_node": "ntru_stm32f072b_disco", "gateway": "ntru_nrf52840dk"}

#: Shorter than the sample's own, which would keep the emulation busy for minutes.
INTERVAL_MS = 10_000
START_TIMEOUT = 120
#: The node shakes hands in this time, and takes its first reading after it.
HANDSHAKE_SECONDS = 1
READING_TIMEOUT = 30
#: Renode's exit status does not tell of a command that failed.
ERROR = re.compile("There was an error|No such command or device")

# Renode runs in a folder where everything has a plain name, so no path needs quoting.
SETUP = f"""\
logLevel 3
$node_elf=@sensor_node.elf
$node_record=@keys/node-{NODE_ID}.bin
$node_seed=@keys/node-{NODE_ID}.seed.bin
$gateway_elf=@gateway.elf
$gateway_record=@keys/gateway.bin
include @project/samples/gateway/two_nodes.resc
emulation SetGlobalAdvanceImmediately true
mach set "gateway"
sysbus.uart0 CreateFileBackend $CWD/gateway.log true
mach set "node"
sysbus.usart1 CreateFileBackend $CWD/node.log true
"""

LOAD_KEYS = f"""\
$global.gateway_keys=@keys/gateway.keys.bin
include @project/samples/gateway/sessions.resc
mach set "node"
sysbus LoadBinary @keys/node-{NODE_ID}.key.bin 0x08016800
"""

START_SESSION = f'{LOAD_KEYS}emulation RunFor "{HANDSHAKE_SECONDS}"\n'

START_SEALED = """\
mach set "gateway"
sysbus.uart1 CreateFileBackend $CWD/readings.jsonl true
mach set "node"
"""

STEP = """\
sysbus.i2c1.sensor Temperature {reading.temperature}
sysbus.i2c1.sensor Humidity {reading.humidity}
sysbus.cpu CreateExecutionTracing "tracer" $CWD/trace-{index}.gz PC true true
emulation RunFor "{seconds}"
sysbus.cpu DisableExecutionTracing
"""


def run(env: dict[str, str], readings: list[Reading], sealed: bool) -> tuple[Outcome, list[int]]:
    """Feed `readings` to the node's sensor. Raises Failed unless the gateway prints just those.

    The list holds the cycles that the model gives for sealing each.
    """
    builds = {sample: build(sample, env, sealed) for sample in BOARDS}
    config = (builds["sensor_node"] / ".config").read_text()
    interval = int(re.findall(r"CONFIG_SENSOR_NODE_INTERVAL_MS=(\d+)", config)[0]) / 1000

    with tempfile.TemporaryDirectory(prefix="ntru-demo-") as name:
        folder = Path(name)
        say("Making a fresh key pair for each side, and a secret and seed")
        try:
            provision(folder / "keys", nodes=[NODE_ID], set_name=set_of(builds["sensor_node"]))
        except BuildError as error:
            raise Failed(f"cannot build the provisioning tool:\n{error}") from error

        (folder / "project").symlink_to(ROOT)
        for sample, built in builds.items():
            (folder / f"{sample}.elf").symlink_to(built / "zephyr.elf")
        # The node measures once and then at each interval; the sensor changes in between.
        steps = [
            STEP.format(index=index, reading=reading, seconds=interval if index else interval / 2)
            for index, reading in enumerate(readings)
        ]
        start = START_SEALED if sealed else START_SESSION
        (folder / "demo.resc").write_text(SETUP + start + "".join(steps))

        emulate(folder, env, len(readings))
        node_log, gateway_log = text_of(folder / "node.log"), text_of(folder / "gateway.log")
        outcome = read_outcome(readings, node_log, gateway_log, _readings(folder))
        try:
            image = renode_trace.Image(folder / "sensor_node.elf")
            traces = (folder / f"trace-{index}.gz" for index in range(len(readings)))
            seal = "ntru_link_send" if sealed else "ntru_session_encrypt"
            return outcome, [image.cycles_of_call(seal, trace) for trace in traces]
        except (OSError, ValueError) as error:
            raise Failed(f"cannot price the node's trace: {error}") from error


def set_of(image_folder: Path) -> str:
    name: str = re.findall(r"CONFIG_NTRU_SET_(\w+)=y", (image_folder / ".config").read_text())[0]
    return name.lower()


def build(
    sample: str, env: dict[str, str], sealed: bool, board: str = "", options: Sequence[str] = ()
) -> Path:
    """Return the folder that holds zephyr.elf. Without a `board`, it is the sample's usual one."""
    board = board or BOARDS[sample]
    options = [*options, *(["-DCONFIG_SAMPLE_MODE_SEALED=y"] if sealed else [])]
    if sample == "sensor_node":
        options.insert(0, f"-DCONFIG_SENSOR_NODE_INTERVAL_MS={INTERVAL_MS}")
    return sample_build.build(sample, board, env, options)


def emulate(folder: Path, env: dict[str, str], count: int) -> None:
    """Run demo.resc in `folder`, with time enough for `count` readings."""
    say("Booting both in Renode")
    shown = 0

    def show_progress() -> bool:
        nonlocal shown
        arrived = _readings(folder).count("\n")
        if arrived >= shown + 10:
            shown = arrived
            say(f"  {arrived} of {count} readings")
        return False

    emulate_until(folder, env, START_TIMEOUT + READING_TIMEOUT * count, show_progress)


def emulate_until(folder: Path, env: dict[str, str], limit: int, done: Callable[[], bool]) -> None:
    """Run demo.resc in `folder` to its end, or until `done`, in at most `limit` seconds."""
    # A failing command ends the script but not Renode, so `quit` stands outside it.
    command = ["renode", "--disable-xwt", "--console", "--plain"]
    command += ["-e", "include @demo.resc", "-e", "quit"]
    deadline = time.monotonic() + limit
    log = folder / "renode.log"

    with log.open("wb") as output, process.started(command, env, folder, output) as renode:
        while renode.poll() is None and not ERROR.search(text_of(log)):
            if time.monotonic() > deadline:
                raise Failed(f"Renode did not finish in {limit} s:\n{tail(text_of(log))}")
            if done():
                return
            time.sleep(0.1)
        if renode.poll() != 0 or ERROR.search(text_of(log)):
            raise Failed(f"Renode failed:\n{tail(text_of(log))}")


def _readings(folder: Path) -> str:
    """The gateway's lines of JSON: on a UART of their own, or with sessions on its console."""
    printed = text_of(folder / "readings.jsonl") + text_of(folder / "gateway.log")
    return "".join(re.findall(r"\[\{.*\n", printed))


def text_of(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""
