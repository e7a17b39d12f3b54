# SPDX-License-Identifier: Apache-2.0
"""Runs samples/battery_node and samples/gateway in Renode, with Meter.cs on the node."""

import dataclasses
import io
import json
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path

from ntru import cli
from scripts.battery.lifetime import Habits
from scripts.battery.runs import INTERVAL, Board, Run, recorded
from scripts.emulators import monitor
from scripts.emulators.power_model import Usage
from scripts.emulators.sample_build import Failed, build, tail
from scripts.env import ROOT, say

#: Renode counts instructions. The Cortex-M0's model gives 1.7 for a record, with no wait states.
CYCLES_PER_INSTRUCTION = 2
#: Renode's radio starts at once and sends no preamble or address. The chip's takes about this long.
RADIO_START = 80e-6

#: A real gateway passes a reading to its computer, which stores it, before it answers.
ANSWER = 0.03

#: Renode's quantum in seconds. The second only skips time: it can make a short wait last that long.
FINE, COARSE = 0.001, 0.1
#: Seconds: for the first boot, for what follows a reading, and to watch between readings.
BOOT, BUSY, QUIET = 4, 1.2, 30
#: A Bluetooth node calls quickly for less than so many seconds.
EAGER = 7
#: A new node erases a block of its flash with each reading, until it has been through them all.
READINGS_MAX = 24
#: Bytes: a page of the STM32L0, and what a ticket writes of it.
PAGE, TICKET_IN_PAGE = 128, 48

GATEWAY = """\
logLevel 3
emulation SetGlobalAdvanceImmediately true
emulation CreateUARTHub "wire"
emulation CreateBLEMedium "air"
$name="gateway"
include @{project}/boards/ntru/ntru_nrf52840dk/support/machine.resc
sysbus LoadELF @{folder}/gateway.elf
runMacro $reset
sysbus LoadBinary @{folder}/fleet/gateway.keys.bin 0xA9000
include @{project}/samples/gateway/bridge.resc
sysbus.uart0 CreateFileBackend @{folder}/gateway.log true
sysbus.uart1 CreateFileBackend @{folder}/received true
connector Connect sysbus.uart1 wire
connector Connect sysbus.radio air
mach clear
"""

NODE = """\
$name="node"
$elf=@{folder}/node.elf
$records=@{folder}/node.hex
$port="{folder}/tty"
include @{project}/boards/stock/{board.name}.resc
include @{project}/scripts/battery/Meter.cs
machine LoadPlatformDescriptionFromString "meter: Ntru.{board.meter}Meter @ sysbus 0x70000000"
sysbus.meter CutPowerAt {board.done[0]} {board.done[1]}
sysbus.{console} CreateFileBackend @{folder}/printed true
sysbus.{link} CreateFileBackend @{folder}/sent true
connector Disconnect sysbus.{link} line
connector Connect sysbus.{link} wire
"""

OFF_PLATFORM = "$platform=@{project}/scripts/battery/{board.name}_off.repl\n"

RADIO = """\
sysbus WriteDoubleWord 0x100000A4 1
connector Connect sysbus.radio air
sysbus.radio PaceEmulation
sysbus.meter AllowStrides
"""

Totals = Counter[str]


class Bench:
    """The node and its gateway, stopped between calls."""

    def __init__(
        self, renode: monitor.Monitor, folder: Path, board: Board, has_radio: bool
    ) -> None:
        self.board = board
        self.renode, self.folder, self._has_radio = renode, folder, has_radio
        self._now = 0.0
        #: Shortly before the last reading.
        self.woke = 0.0

    def run_until(self, seconds: float, stride: float = 0) -> Totals:
        """With no `stride`, a radio sets the pace itself."""
        if self._has_radio:
            self.renode(f"sysbus.meter Stride {stride}")
        else:
            self.renode(f'emulation SetGlobalQuantum "{stride or FINE}"')
        self.renode(f'emulation RunFor "{seconds - self._now:.6f}"')
        self._now = seconds
        metered = json.loads(self.renode("sysbus.meter Totals"))
        metered["idle"] = metered.get("idle", 0) + ANSWER * self._answers()
        totals: Totals = Counter(metered)
        for name in ("sent", "received", "printed"):
            totals[name] = (self.folder / name).stat().st_size
        totals["erases"] = self.renode.number("sysbus.dataFlash Erases")
        if totals["unheard"]:
            raise self.failure("an answer came while the node's UART had no clock")
        return totals

    def run_until_written(self, before: Totals) -> None:
        """Until the node queues its next reading."""
        for _ in range(40):
            if self.run_until(self._now + 0.1)["flash bytes"] > before["flash bytes"]:
                self.woke = self._now - 0.1
                return
        raise self.failure("the node took no reading")

    def run_until_off(self) -> Totals:
        for _ in range(40):
            totals = self.run_until(self._now + 0.25)
            if self.renode("sysbus.meter IsOff") == "True":
                return totals
        raise self.failure("the node did not switch off")

    def expect(self, count: int) -> None:
        lines = re.findall(r'\[\{"bn":"node-1:".*"temperature".*', self._text("gateway.log"))
        if len(lines) != count:
            raise self.failure(f"the gateway printed {len(lines)} readings, and not {count}")

    def expect_one_boot(self) -> None:
        if any(self._text(log).count("*** Booting") > 1 for log in ("printed", "gateway.log")):
            raise self.failure("a machine was reset")

    def reported(self) -> float | None:
        found = re.findall(r'"power_estimate","u":"W","v":([^,}]+)', self._text("gateway.log"))
        return float(found[-1]) if found else None

    def _answers(self) -> int:
        """How often the node has had to wait for the gateway's computer."""
        return self._text("gateway.log").count('"bn":"node-1:"')

    def _text(self, name: str) -> str:
        return (self.folder / name).read_text(errors="replace")

    def failure(self, what: str) -> Failed:
        node, gateway = tail(self._text("printed")), tail(self._text("gateway.log"))
        return Failed(f"{what}:\n--- node\n{node}\n--- gateway\n{gateway}")


def _usage(totals: Totals) -> Usage:
    sending, listening = totals["on radio sender"], totals["on radio receiver"]
    return Usage(
        cycles=totals["instructions"] * CYCLES_PER_INSTRUCTION,
        idle=max(0, totals["idle"] - sending - listening),
        asleep=totals["asleep"],
        wakes=totals["wakes"],
        sent=totals["sent"],
        received=totals["received"],
        printed=totals["printed"],
        radio_sending=sending + RADIO_START * totals["radio starts"],
        radio_listening=listening,
        written=totals["flash bytes"],
        erased=totals["flash bytes"],  # What is written is erased some day.
    )


def _on(totals: Totals) -> dict[str, float]:
    return {name[3:]: it for name, it in totals.items() if name.startswith("on ")}


def _renewal(first_boot: Usage) -> Usage:
    """The first handshake stands for the daily one, which is about half as long."""
    return dataclasses.replace(first_boot, asleep=0, written=0, erased=0)


def _typical(bench: Bench, take: Callable[[], Totals], erases: int = 0) -> Totals:
    """The first reading with no more `erases`, after the three that may tell new names."""
    for number in range(1, READINGS_MAX):
        reading = take()
        bench.expect(number + 1)
        if number > 2 and reading["erases"] <= erases:
            return reading
    raise bench.failure("the node erases flash with every reading")


def staying_on(bench: Bench) -> Run:
    def take() -> Totals:
        # The sample sleeps for a whole interval after each, so it slips by what that took.
        before = bench.run_until(bench.woke + INTERVAL - 0.2, COARSE)
        bench.run_until_written(before)
        return bench.run_until(bench.woke + BUSY) - before

    boot = bench.run_until(BOOT)
    reading = _typical(bench, take)
    settled = bench.run_until(bench.woke + BUSY + 0.1)
    between = bench.run_until(bench.woke + BUSY + 0.1 + QUIET, FINE) - settled
    habits = Habits(_usage(reading), _usage(between), _renewal(_usage(boot)))
    bench.expect_one_boot()
    return Run(habits, _on(reading), _on(between), bench.reported())


def calling_in_vain(bench: Bench) -> Run:
    """Bluetooth, with the gateway out of reach. `between` is once the quick calls have ended."""
    bench.run_until(BOOT)
    bench.renode("connector Disconnect sysbus.radio air")
    before = bench.run_until(INTERVAL - 0.2, COARSE)
    calm = bench.run_until(INTERVAL + EAGER)
    between = bench.run_until(INTERVAL + EAGER + QUIET / 3) - calm
    queueing = Usage(written=(calm - before)["flash bytes"], erased=(calm - before)["flash bytes"])
    return Run(Habits(queueing, _usage(between), Usage()), {}, _on(between))


def switching_off(bench: Bench) -> Run:
    """The time without power is not emulated."""
    boots = [bench.run_until_off()]

    def take() -> Totals:
        bench.renode("machine Reset")
        boots.append(bench.run_until_off())
        return boots[-1] - boots[-2]

    # Flash that cannot overwrite has a whole page erased with each used ticket. A new node also
    # erases each of those pages before its first use.
    pages = int(bench.board.meter == "Stm32L0")
    reading = _typical(bench, take, 2 * pages)
    usage = _usage(reading) + Usage(erased=min(reading["erases"], pages) * (PAGE - TICKET_IN_PAGE))
    return Run(Habits(usage, Usage(off=1), _renewal(_usage(boots[0]))), _on(reading), {})


def _ntru(*words: object) -> None:
    with redirect_stdout(io.StringIO()):
        if cli.main(list(map(str, words))) != 0:
            raise Failed(f"`ntru {words[0]}` failed")


def run(
    board: Board,
    env: dict[str, str],
    measure: Callable[[Bench], Run] = staying_on,
    options: Sequence[str] = (),
) -> Run:
    """`options` are for the node's build. Raises Failed unless each reading arrives, once."""
    off = ["-DFILE_SUFFIX=off"] if measure is switching_off else []
    node = build("battery_node", board.target, env, [*off, *options])
    has_radio = "CONFIG_NTRU_NODE_BLE=y" in (node / ".config").read_text()
    radio = ["-DCONFIG_SAMPLE_BLE=y", "-DCONFIG_BT_MAX_CONN=1"] if has_radio else []
    gateway = build("gateway", "ntru_nrf52840dk", env, radio)
    console, link = ("uart0", "uart1") if board.meter == "Nrf52" else ("console", "link")

    with tempfile.TemporaryDirectory(prefix="ntru-battery-") as name:
        # Everything gets a plain name, so that no path needs quoting.
        folder = Path(name)
        (project := folder / "project").symlink_to(ROOT)
        (folder / "node.elf").symlink_to(node / "zephyr.elf")
        (folder / "gateway.elf").symlink_to(gateway / "zephyr.elf")
        _ntru("provision", folder / "fleet", "--node=1", f"--build={node.parent}")
        _ntru("flash", folder / "fleet", "--node=1", "--", "cp", "{}", folder / "node.hex")
        platform = OFF_PLATFORM if off and board.meter == "Stm32L0" else ""
        script = (GATEWAY + platform + NODE + RADIO * has_radio).format(
            project=project, folder=folder, board=board, console=console, link=link
        )
        say(f"Metering {board.name} in Renode")
        with monitor.renode(folder / "renode.log", env) as renode:
            try:
                for line in script.splitlines():
                    renode(line)
                return measure(Bench(renode, folder, board, has_radio))
            except RuntimeError as error:
                raise Failed(error) from error


def run_or_recall(
    board: Board, env: dict[str, str] | None, switches_off: bool = False
) -> tuple[Run, str]:
    """With no `env` for Zephyr, it is the recorded run. The text says where the times are from."""
    if env is None:
        found = recorded(board, switches_off)
        origin = "Nothing ran now: times are from the record of samples/battery_node in Renode"
    else:
        found = run(board, env, switching_off if switches_off else staying_on)
        origin = "Times are from the run of samples/battery_node in Renode just now"
    origin += f",\nwith {CYCLES_PER_INSTRUCTION} cycles assumed for each instruction."
    if left_on := found.left_on():
        origin += f"\nLeft on between readings: {', '.join(left_on)}."
    return found, origin
