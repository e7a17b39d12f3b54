# SPDX-License-Identifier: Apache-2.0
"""A device's mcumgr server, on a serial port that its console shares. The client is smpclient."""

import asyncio
import binascii
import logging
import struct
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import cbor2
from serial import Serial, SerialException
from smp.error import MGMT_ERR
from smp.exceptions import SMPException
from smp.header import Header
from smp.image_management import ImageState
from smpclient import SMPClient
from smpclient.exceptions import SMPClientException
from smpclient.generics import SMPRequest, success
from smpclient.requests.image_management import ImageStatesRead, ImageStatesWrite
from smpclient.requests.os_management import EchoWrite, ResetWrite
from smpclient.transport import SMPTransportDisconnected
from smpclient.transport.serial import SMPSerialTransport

from ntru.console import Failure
from ntru.update.image import Image

#: Seconds of silence after which a request is first sent again.
RESEND = 3.0
POLL = 0.5
#: Repeated requests can fill a busy device's buffers. One that it then refuses goes again so often.
FULL_REFUSALS = 4


class _SharedPort(SMPSerialTransport):
    """Passes on the console's text, and asks again when that has broken into a reply."""

    def __init__(self, console: Callable[[str], None]) -> None:
        super().__init__(exclusive=True)
        self._console = console
        self._line = b""

    async def send(self, data: bytes) -> None:
        self._request = data
        await super().send(data)

    async def receive(self) -> bytes:
        wanted = Header.loads(self._request[: Header.SIZE]).sequence
        patience, refusals = RESEND, 0
        while True:
            try:
                async with asyncio.timeout(patience):
                    reply = await super().receive()
                if Header.loads(reply[: Header.SIZE]).sequence != wanted:
                    continue
                match cbor2.loads(reply[Header.SIZE :]):
                    case {"rc": MGMT_ERR.ENOMEM} if refusals < FULL_REFUSALS:
                        refusals += 1
                        await asyncio.sleep(POLL)
                        await super().send(self._request)
                    case _:
                        return reply
            except TimeoutError:
                patience = min(2 * patience, 8 * RESEND)
                await super().send(self._request)
            except (SMPException, binascii.Error, struct.error, cbor2.CBORDecodeError):
                pass  # The rest of a broken reply may follow; silence then brings a new one.
            finally:
                await self.pass_on()

    async def pass_on(self) -> None:
        *lines, self._line = (self._line + await self.read_serial()).split(b"\n")
        for line in lines:
            self._console("".join(filter(str.isprintable, line.decode(errors="replace"))))


class Device:
    def __init__(self, client: SMPClient) -> None:
        self._client = client

    async def ask(self, request: SMPRequest[Any, Any, Any], timeout: float | None = None) -> Any:
        reply = await self._client.request(request, timeout)
        if not success(reply):
            raise Failure(f"the device refused: {_reason(reply)}")
        return reply

    async def slots(self, timeout: float | None = None) -> list[ImageState]:
        """The running image, and then the other if there is one."""
        images = (await self.ask(ImageStatesRead(), timeout)).images
        if not any(image.active for image in images):
            raise Failure("the device does not run a signed image")
        return sorted(images, key=lambda image: not image.active)

    async def unlock(self, ask_for_button: Callable[[], None], seconds: float) -> None:
        """Returns once the device takes commands. A refused one makes it watch its button."""
        deadline, asked = time.monotonic() + seconds, False
        while not success(reply := await self._client.request(EchoWrite(d=""))):
            if _reason(reply) == "EBUSY":
                raise Failure("another request waits for the button: do not press it")
            if _reason(reply) != "EACCESSDENIED":
                return
            if time.monotonic() > deadline:
                raise Failure(
                    "mcumgr is locked: press button 1 when asked, or give a gateway --key"
                )
            if not asked:
                ask_for_button()
                asked = True
            await asyncio.sleep(POLL)

    async def upload(self, image: Image, progress: Callable[[int], None] = lambda _: None) -> None:
        try:
            async for offset in self._client.upload(image.data):
                progress(offset)
        except SMPClientException as error:
            raise Failure(f"the device refused the upload: {_reason(error.args[0])}") from error

    async def restart_into(self, image: Image) -> None:
        await self.ask(ImageStatesWrite(hash=image.hash, confirm=False))
        # Asked once: a second reset would end the new image's trial.
        with suppress(TimeoutError):
            await self.ask(ResetWrite(), RESEND * 0.9)

    async def await_verdict(self, image: Image, seconds: float) -> None:
        """Returns once `image` has confirmed itself."""
        deadline = time.monotonic() + seconds
        with suppress(TimeoutError):
            while (left := deadline - time.monotonic()) > 0:
                running, *others = await self.slots(left)
                waiting = [other for other in others if other.hash == image.hash]
                if running.hash == image.hash:
                    if running.confirmed:
                        return
                elif not waiting:
                    raise Failure(
                        f"MCUboot refused {image}, and {running.version} still runs: the image "
                        "is altered, older, or signed with another key"
                    )
                elif not waiting[0].pending:
                    raise Failure(f"{image} failed its trial, and {running.version} is back")
                await asyncio.sleep(POLL)
        raise Failure(f"no verdict on {image} in {seconds:g} s; `ntru update status` will tell")


def _reason(reply: object) -> str:
    code = getattr(getattr(reply, "err", reply), "rc", reply)
    return str(getattr(code, "name", code))


@asynccontextmanager
async def connected(
    port: str, timeout: float, console: Callable[[str], None]
) -> AsyncIterator[Device]:
    """`console` gets each line that the device prints meanwhile."""
    try:
        Serial(port, exclusive=True).close()  # smpclient would keep trying, and hide the cause.
    except SerialException as error:
        raise Failure(f"cannot open {port}: {error.strerror or error}") from error
    logging.getLogger("smpclient").setLevel(logging.CRITICAL)  # It logs what it also raises.
    transport = _SharedPort(console)
    try:
        async with SMPClient(transport, port, timeout) as client:
            yield Device(client)
            await transport.pass_on()
    except TimeoutError as error:
        raise Failure(
            f"no answer on {port} in {timeout:g} s: is it the console of an image that was built "
            "with MCUboot?"
        ) from error
    except (SMPTransportDisconnected, OSError) as error:
        raise Failure(f"lost {port}; run the command again to carry on") from error
    except SMPClientException as error:
        raise Failure(f"cannot understand the answer on {port}") from error
