# SPDX-License-Identifier: Apache-2.0
"""`./run demo --web`: nodes in Renode join `ntru gateway`, and its live page shows them."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from scripts import process
from scripts.demo import in_renode, live_nodes
from scripts.demo.in_renode import Failed
from scripts.demo.readings_file import Reading
from scripts.emulators import power_model, processes
from scripts.env import say

NODES = {1: "Greenhouse", 2: "Cold room", 3: "Roof"}
SECONDS = 3600
#: Seconds between readings: short enough to watch.
INTERVAL = 10
#: The first command may have to build the C core.
TIMEOUT = 300


def _ntru(*arguments: str | Path) -> None:
    result = process.run([*processes.NTRU, *arguments], TIMEOUT, processes.ENV, capture=True)
    if not result.ok:
        raise Failed(f"ntru {arguments[0]} failed:\n{result.output}")


def _serves(gateway: processes.Command) -> bool:
    if gateway.child.poll() is not None:
        raise Failed(f"ntru gateway ended:\n{gateway.log[-2000:]}")
    return True


@contextmanager
def run_in_renode(
    folder: Path, env: dict[str, str], readings: Sequence[Reading], port: int
) -> Iterator[tuple[str, Callable[[], bool]]]:
    """Yields the page's address, and a function that tells whether the nodes still run."""
    pace = [f"-DCONFIG_SENSOR_NODE_INTERVAL_MS={1000 * INTERVAL}"]
    build, fleet = in_renode.build("sensor_node", env, False, options=pace), folder / "fleet"
    (folder / "node.elf").symlink_to(build / "zephyr.elf")

    say(f"Provisioning {len(NODES)} nodes from a CSV file")
    rows = "".join(f"{node},{name}\n" for node, name in NODES.items())
    (folder / "devices.csv").write_text(f"id,name\n{rows}")
    _ntru("provision", fleet, "--csv", folder / "devices.csv", "--build", build.parent)
    for node in NODES:
        _ntru("flash", fleet, f"--node={node}", "--", "cp", "{}", folder / f"node-{node}.hex")

    say(f"Booting them in Renode; each sends a reading every {INTERVAL} s")
    links = {node: folder / f"link-{node}" for node in NODES}
    with ExitStack() as stack:
        nodes = []
        for index, (node, link) in enumerate(links.items()):
            first = index * len(readings) // len(NODES)
            own = [*readings[first:], *readings[:first]]
            script = live_nodes.script(node, own, INTERVAL, SECONDS // INTERVAL)
            nodes.append(stack.enter_context(live_nodes.running(folder, env, script, link)))
        serial = [f"--serial={link}" for link in links.values()]
        idle = power_model.load(live_nodes.BOARD).idle_nanoamp / 1000
        page = (f"--web={port}", f"--sleep-ua={idle}")
        gateway = stack.enter_context(processes.ntru("gateway", fleet, *serial, *page))
        (folder / "go").touch()
        yield gateway.ready["web"], lambda: _serves(gateway) and all(runs() for runs in nodes)


@contextmanager
def simulated(folder: Path, port: int) -> Iterator[tuple[str, Callable[[], bool]]]:
    """The same, with the nodes of `ntru simulate`."""
    say("Simulating nodes on this computer. They make up their readings, and report no energy")
    fleet, deadline = folder / "fleet", time.monotonic() + SECONDS
    _ntru("simulate", fleet, "--nodes=8", "--create-only")
    with processes.ntru("gateway", fleet, "--udp=0", f"--web={port}") as gateway:
        options = (f"--udp={gateway.udp}", "--loss=0.1", "--reboots=0.01")
        command, log = [*processes.NTRU, "simulate", str(fleet), *options], folder / "simulate.log"
        with (
            log.open("wb") as output,
            process.started(command, processes.ENV, None, output) as nodes,
        ):

            def alive() -> bool:
                if nodes.poll() is not None:
                    raise Failed(f"ntru simulate ended:\n{log.read_text()[-2000:]}")
                return _serves(gateway) and time.monotonic() < deadline

            yield gateway.ready["web"], alive


def main(env: dict[str, str] | None, readings: Sequence[Reading], port: int) -> int:
    """`env` is Zephyr's, if there is one."""
    try:
        with tempfile.TemporaryDirectory(prefix="ntru-demo-") as name:
            folder = Path(name)
            fleet = run_in_renode(folder, env, readings, port) if env else simulated(folder, port)
            with fleet as (url, alive):
                print(f"\nThe live page is at {url} for an hour, or until Ctrl-C.", flush=True)
                try:
                    while alive():
                        time.sleep(1)
                except KeyboardInterrupt:
                    say("Stopping, and deleting the keys and the readings")
    except (Failed, ChildProcessError, TimeoutError) as error:
        say(f"./run demo: {error}")
        return 1
    return 0
