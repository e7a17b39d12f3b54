# SPDX-License-Identifier: Apache-2.0
"""`./run demo --update`: a node in Renode takes a signed update while it reports to a gateway."""

import asyncio
import hashlib
import json
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ntru.console import Failure
from ntru.fleet.provision import provision
from ntru.native.cbuild import BuildError
from ntru.update import over_serial, signing_key
from ntru.update.image import Image
from scripts import process
from scripts.demo import signed_build
from scripts.env import ROOT, cache, say

NEW_VERSION = "1.1.0"
BUILD_TIMEOUT = 1800
#: Seconds for any one step in Renode, on a busy machine.
STEP_TIMEOUT = 600

#: The lines of the node's console that tell the story.
TELLING = re.compile(r"update: |session: opened|Starting swap|node 1, boot")

# Renode runs in a folder where everything has a plain name, and keeps to the clock for the client.
SCRIPT = """\
logLevel 3
$mcuboot=@build/mcuboot/zephyr/zephyr.bin
$node_image=@build/sensor_node/zephyr/zephyr.signed.bin
$node_record=@keys/node-1.bin
$node_key=@keys/node-1.key.bin
$node_port="port"
$gateway_elf=@build/gateway/zephyr/zephyr.elf
$gateway_keys=@keys/gateway.keys.bin
include @project/samples/sensor_node/mcuboot.resc
sysbus.uart0 CreateFileBackend $CWD/node.log true
sysbus.twi0.sensor Temperature 21.5
include @project/boards/ntru/ntru_nrf52840dk/support/button.resc
include @project/samples/sensor_node/wired_gateway.resc
sysbus.uart0 CreateFileBackend $CWD/gateway.log true
include @project/samples/gateway/bridge.resc
start
"""


def _build(env: dict[str, str]) -> Path:
    # CMake cannot move a build to another Zephyr or toolchain, so each has its own folder.
    tools = f"{env['ZEPHYR_BASE']} {env['ZEPHYR_TOOLCHAIN_VARIANT']} {ROOT}"
    home = ROOT / "build/demo" / f"update-{hashlib.sha256(tools.encode()).hexdigest()[:8]}"
    folder, key = home / "images", home / "signing.pem"
    command: list[str | Path] = ["west", "build", "--build-dir", folder]

    say("Building MCUboot, a signed node and a gateway for ntru_nrf52840dk")
    with cache.exclusive(home / "lock", f"using {home}"):
        if not key.exists():
            signing_key.make(key)
        if not (folder / "build.ninja").exists():
            command += ["--pristine", "--sysbuild", "--board=ntru_nrf52840dk"]
            command += [ROOT / "samples/sensor_node", "--", "-DSB_CONFIG_BOOTLOADER_MCUBOOT=y"]
            command += [f'-DSB_CONFIG_BOOT_SIGNATURE_KEY_FILE="{key}"', "-DALSO_BUILD=../gateway"]
            command += ["-DCONFIG_SAMPLE_BLE=n", "-DCONFIG_SENSOR_NODE_INTERVAL_MS=4000"]
        result = process.run(command, BUILD_TIMEOUT, env, ROOT, capture=True)
    if not result.ok:
        raise Failure(f"the build in {folder} failed:\n{result.output[-2000:]}")
    return folder


def _text(file: Path) -> str:
    return file.read_text(errors="replace") if file.exists() else ""


def readings_in(log: str) -> list[tuple[int, int]]:
    """The boot and the sequence number of each reading that the gateway printed, once each."""
    packs = map(json.loads, re.findall(r"(\[\{.*)\n", log))
    named = ({each["n"]: each.get("v") for each in pack} for pack in packs)
    return list(dict.fromkeys((each["boot"], each["seq"]) for each in named))


def check(readings: list[tuple[int, int]]) -> tuple[int, int]:
    """How many readings each version sent. Raises Failure if one is missing."""
    old, new = (sum(boot == each for boot, _ in readings) for each in (1, 2))
    if readings != [(1, seq) for seq in range(old)] + [(2, seq) for seq in range(new)]:
        raise Failure(f"the gateway's readings have a gap: {readings}")
    return old, new


def _tell(line: str) -> None:
    if TELLING.search(line):
        print(f"  node | {line.strip()}", flush=True)


def _run(folder: Path, env: dict[str, str], image: Image) -> tuple[int, int]:
    command = ["renode", "--disable-xwt", "--port", "-2", "--plain", "-e", "include @demo.resc"]
    log = folder / "renode.log"

    def readings() -> list[tuple[int, int]]:
        return readings_in(_text(folder / "gateway.log"))

    say("Booting both in Renode, which also presses the node's button")
    with log.open("wb") as output, process.started(command, env, folder, output) as renode:

        def wait_for(what: str, happened: Callable[[], object]) -> None:
            deadline = time.monotonic() + STEP_TIMEOUT
            while not happened():
                if renode.poll() is not None or time.monotonic() > deadline:
                    raise Failure(f"no {what} came:\n{_text(log)[-2000:]}")
                time.sleep(0.2)

        wait_for("reading", readings)
        for line in _text(folder / "node.log").splitlines():
            _tell(line)
        asyncio.run(
            over_serial.send(str(folder / "port"), image, STEP_TIMEOUT, STEP_TIMEOUT, _tell)
        )
        wait_for("reading from the new version", lambda: (2, 0) in readings())
    return check(readings())


def main(env: dict[str, str]) -> int:
    try:
        build = _build(env)
        node = build / "sensor_node"
        with tempfile.TemporaryDirectory(prefix="ntru-demo-") as name:
            folder = Path(name)
            provision(folder / "keys", nodes=[1])
            (folder / "project").symlink_to(ROOT)
            (folder / "build").symlink_to(build)
            (folder / "demo.resc").write_text(SCRIPT)
            say(f"Signing the node's code again, as version {NEW_VERSION}")
            code, signed = node / "zephyr/zephyr.bin", folder / "new.bin"
            image = Image.load(signed_build.sign(node, code, NEW_VERSION, signed))
            old, new = _run(folder, env, image)
    except (Failure, BuildError) as error:
        say(f"./run demo: {error}")
        return 1
    print(f"\n{NEW_VERSION} went in through mcumgr, and confirmed itself after its self-test and a")
    print("handshake with the keys that the node had before.")
    print(f"The gateway decrypted {old} readings of the old version and {new} of the new: no gap.")
    print("The image's signature is ECDSA P-256, which is classical, not post-quantum.")
    return 0
