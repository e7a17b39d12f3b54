# SPDX-License-Identifier: Apache-2.0
"""`./run update`: a signing key, the file for a blank chip, and updates through mcumgr."""

import argparse
import asyncio
import logging
import math
from collections.abc import Callable, Sequence
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from ntru import secretfiles
from ntru.console import Failure
from ntru.fleet import backups, gatewayshell, serialshell
from scripts.env import say
from scripts.update import Failed, first_flash
from scripts.update.smp_device import Image, connected

BAUD = 115200
#: Seconds for one answer.
TIMEOUT = 20.0
#: Seconds for the swap and the trial, which by default ends after 600.
WAIT = 720.0


def make_key(file: Path) -> None:
    pem = ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    _write_secret(file, pem, "devices that trust it take no other key")


def _write_secret(file: Path, content: bytes, why_kept: str) -> None:
    try:
        secretfiles.write(file.parent, {file.name: content})
    except FileExistsError as error:
        raise Failed(f"{file} exists, and {why_kept}") from error
    except OSError as error:
        raise Failed(f"cannot write {file}: {error.strerror}") from error


def _echo(line: str) -> None:
    print(line, flush=True)


async def status(port: str, timeout: float) -> None:
    async with connected(port, timeout, _echo) as device:
        running, *others = await device.slots()
    print(f"running: {running.version}, {'confirmed' if running.confirmed else 'on trial'}")
    for other in others:
        note = ", boots at the next reset" if other.pending or other.confirmed else ""
        print(f"spare:   {other.version}{note}")


def unlock_gateway(port: str, key: Path, timeout: float) -> None:
    try:
        if not (credentials := backups.private_keys(key)):
            raise Failed(f"{key} holds no private key of a gateway with sessions")
        with serialshell.connect(port, BAUD, timeout) as wire:
            gatewayshell.LoggedIn(wire, credentials).output_of("ntru unlock")
    except (Failure, OSError, ValueError) as error:
        raise Failed(str(error)) from error


async def send(
    port: str,
    image: Image,
    timeout: float = TIMEOUT,
    wait: float = WAIT,
    console: Callable[[str], None] = _echo,
) -> None:
    """Returns once the device runs `image` and has confirmed it. Raises Failed otherwise."""
    shown = 0

    def progress(offset: int) -> None:
        nonlocal shown
        if (quarter := 4 * offset // len(image.data)) > shown:
            shown = quarter
            say(f"  {offset:,} of {len(image.data):,} bytes")

    async with connected(port, timeout, console) as device:
        running, *others = await device.slots()
        if running.hash != image.hash:
            if not running.confirmed:
                raise Failed(f"{running.version} is still on trial; wait for its verdict")
            if image.version < tuple(map(int, running.version.split(".")[:3])):
                raise Failed(f"the device runs {running.version}, and refuses the older {image}")
            seconds = max(timeout, gatewayshell.BUTTON_SECONDS)
            await device.unlock(lambda: say("Press button 1 on the device"), seconds)
            say(f"Sending {image} to a device that runs {running.version}")
            if not any(other.hash == image.hash for other in others):
                await device.upload(image, progress)
            await device.restart_into(image)
            say("Waiting for MCUboot to swap the images, and for the trial")
        await device.await_verdict(image, wait)


def _seconds(text: str) -> float:
    try:
        if 0 < (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run update",
        description="Signed updates with MCUboot and mcumgr; see docs/reference/updates.md.",
        epilog="example: ./run update send /dev/ttyACM0 "
        "build/node/sensor_node/zephyr/zephyr.signed.bin",
    )
    verbs = parser.add_subparsers(dest="verb", required=True)
    key = verbs.add_parser("key", help="make an ECDSA P-256 signing key")
    key.add_argument("file", type=Path, help="where to write it; never replaced")
    whole = verbs.add_parser("hex", help="make the one file that a blank chip is flashed with")
    whole.add_argument("build", type=Path, help="a sample's build, with sysbuild and MCUboot")
    whole.add_argument("keys", type=Path, help="a folder that ./run provision wrote")
    whole.add_argument("file", type=Path, help="where to write it; never replaced")
    whole.add_argument("--node", type=int, metavar="ID", help="whose keys; not for a gateway")
    look = verbs.add_parser("status", help="show the images that a device holds")
    push = verbs.add_parser("send", help="update a device, and wait until it keeps the image")
    for verb in (look, push):
        verb.add_argument("port", help="the serial port of the device's console")
        verb.add_argument(
            "--timeout",
            type=_seconds,
            default=TIMEOUT,
            metavar="SECONDS",
            help="for one answer (default: %(default)g)",
        )
    push.add_argument("image", type=Path, help="a build's zephyr.signed.bin")
    push.add_argument(
        "--key",
        type=Path,
        metavar="PATH",
        help="log in to a gateway with this, as for `ntru manage` (default: the device's button)",
    )
    push.add_argument(
        "--wait",
        type=_seconds,
        default=WAIT,
        metavar="SECONDS",
        help="for the swap and the trial (default: %(default)g)",
    )
    return parser.parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse(arguments)
    logging.getLogger("smpclient").setLevel(logging.CRITICAL)  # It logs what it also raises.
    try:
        if options.verb == "key":
            make_key(options.file)
            print(f"Wrote {options.file}. Keep it secret, and keep a copy: updates need it.")
        elif options.verb == "hex":
            content = first_flash.merged(options.build, options.keys, options.node)
            _write_secret(options.file, content, "may be the only copy of a device's keys")
            print(f"Wrote {options.file}. It holds keys: flash it to one device, and delete it.")
        elif options.verb == "status":
            asyncio.run(status(options.port, options.timeout))
        else:
            image = Image.load(options.image)
            if options.key:
                unlock_gateway(options.port, options.key, options.timeout)
            asyncio.run(send(options.port, image, options.timeout, options.wait))
            print(f"{image} is running and confirmed")
    except Failed as error:
        say(f"./run update: {error}")
        return 1
    return 0
