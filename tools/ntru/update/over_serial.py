# SPDX-License-Identifier: Apache-2.0
"""Updates through mcumgr, on a device's serial port."""

from collections.abc import Callable
from pathlib import Path

from smp.image_management import ImageState

from ntru.console import Failure, note
from ntru.fleet import backups, gatewayshell, serialshell
from ntru.update.image import Image
from ntru.update.smp_device import connected

BAUD = 115200


async def slots(port: str, timeout: float, console: Callable[[str], None]) -> list[ImageState]:
    """The running image, and then the other if there is one."""
    async with connected(port, timeout, console) as device:
        return await device.slots()


def unlock_gateway(port: str, key: Path, timeout: float) -> None:
    if not (credentials := backups.private_keys(key)):
        raise Failure(f"{key} holds no private key of a gateway with sessions")
    with serialshell.connect(port, BAUD, timeout) as wire:
        gatewayshell.LoggedIn(wire, credentials).output_of("ntru unlock")


async def send(
    port: str, image: Image, timeout: float, wait: float, console: Callable[[str], None]
) -> None:
    """Returns once the device runs `image` and has confirmed it. Raises Failure otherwise."""
    shown = 0

    def progress(offset: int) -> None:
        nonlocal shown
        if (quarter := 4 * offset // len(image.data)) > shown:
            shown = quarter
            note(f"  {offset:,} of {len(image.data):,} bytes")

    async with connected(port, timeout, console) as device:
        running, *others = await device.slots()
        if running.hash != image.hash:
            if not running.confirmed:
                raise Failure(f"{running.version} is still on trial; wait for its verdict")
            if image.version < tuple(map(int, running.version.split(".")[:3])):
                raise Failure(f"the device runs {running.version}, and refuses the older {image}")
            seconds = max(timeout, gatewayshell.BUTTON_SECONDS)
            await device.unlock(lambda: note("Press button 1 on the device"), seconds)
            note(f"Sending {image} to a device that runs {running.version}")
            if not any(other.hash == image.hash for other in others):
                await device.upload(image, progress)
            await device.restart_into(image)
            note("Waiting for MCUboot to swap the images, and for the trial")
        await device.await_verdict(image, wait)
