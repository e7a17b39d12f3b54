# SPDX-License-Identifier: Apache-2.0
"""A serial line that never blocks, and that is opened again when its device comes back."""

import os
import socket
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import serial

from ntru import console
from ntru.serialport import open_port

BAUD = 115200

_REOPEN_SECONDS = 1.0
#: What may wait for a slow line. Beyond it answers are lost, and nodes ask again.
_BACKLOG_MAX = 16384
#: An adapter that loses power sends no FIN. These find out in 25 s, whether or not bytes wait.
_LIVENESS = (
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    (socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 10),
    (socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 5),
    (socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 25_000),
)


class Line:
    """`name` is a device, or socket://HOST:PORT. Raises ValueError if it can be neither."""

    def __init__(self, name: str, baud: int) -> None:
        self.name, self._baud = name, baud
        self._backlog = bytearray()
        self._reopen_at = 0.0
        # A host that is down takes seconds to fail, in which other ports must be served.
        self._opener = ThreadPoolExecutor(1)
        self._opening: Future[serial.Serial] | None = None
        self._serial: serial.Serial | None = None
        if os.path.exists(name) and not Path(name).is_char_device():
            raise ValueError(f"{name} is not a serial port")
        try:
            self._serial = self._open()
        except OSError as error:
            cause = f"{name}: {error.strerror}" if error.strerror else error
            console.warn(f"{cause}; trying to open it again")

    def _open(self) -> serial.Serial:
        opened = open_port(self.name, self._baud, timeout=0)
        if "://" in self.name:
            with socket.socket(fileno=os.dup(opened.fileno())) as connection:
                for setting in _LIVENESS:
                    connection.setsockopt(*setting)
        os.set_blocking(opened.fileno(), False)
        return opened

    def close(self) -> None:
        self._opener.shutdown()
        if self._serial is not None:
            self._serial.close()

    def _lose(self, lost: serial.Serial, why: object) -> None:
        console.warn(f"lost {self.name} ({why}); trying to open it again")
        self._opener.submit(lost.close)
        self._serial = None
        self._backlog.clear()

    def descriptor(self) -> int | None:
        """To wait on; None while the device is away."""
        if self._opening is not None and self._opening.done():
            with suppress(OSError):
                self._serial = self._opening.result()
                console.note(f"{self.name} is back")
            self._opening, self._reopen_at = None, time.monotonic() + _REOPEN_SECONDS
        if self._serial is not None:
            return self._serial.fileno()
        if self._opening is None and time.monotonic() >= self._reopen_at:
            self._opening = self._opener.submit(self._open)
        return None

    def read(self) -> bytes:
        """What has arrived, which may be nothing."""
        if self._serial is None:
            return b""
        try:
            return self._serial.read(65536)
        except OSError as error:
            self._lose(self._serial, error)
            return b""

    @property
    def writing(self) -> bool:
        """Whether `write()` has bytes left over."""
        return bool(self._backlog)

    def write(self, data: bytes) -> None:
        if self._serial is None:
            return
        if len(self._backlog) < _BACKLOG_MAX:
            self._backlog += data
        try:
            if self._backlog:
                del self._backlog[: os.write(self._serial.fileno(), self._backlog)]
        except BlockingIOError:
            pass
        except OSError as error:
            self._lose(self._serial, error)
