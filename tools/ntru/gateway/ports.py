# SPDX-License-Identifier: Apache-2.0
"""Where nodes reach the hub: UDP sockets and serial lines."""

import socket
from abc import ABC, abstractmethod
from collections import Counter

from ntru.gateway.address import Address
from ntru.gateway.hub import Hub
from ntru.gateway.line import Line
from ntru.native import core

#: Datagrams wait here during a write to the disk. Linux caps it at net.core.rmem_max.
_SOCKET_BUFFER = 4 << 20


class Port(ABC):
    name: str

    def __init__(self, hub: Hub, descriptor: int, mtu: int, retry_ms: int) -> None:
        pointer = core.lib.ntru_port_new(hub.pointer, descriptor, mtu, retry_ms)
        self._pointer = core.made(pointer, "a port")
        #: Whether it has work to do even if nothing arrives.
        self.busy = False

    def close(self) -> None:
        core.lib.ntru_port_free(self._pointer)

    @abstractmethod
    def descriptor(self) -> int | None:
        """To wait on."""

    def serve(self) -> None:
        """Give the hub what has arrived, and hold back its answers."""
        self._serve(b"")

    def release(self) -> None:
        """Send the answers."""
        self._release()

    def _serve(self, line: bytes) -> None:
        self.busy = core.lib.ntru_port_serve(self._pointer, line, len(line))

    def _release(self) -> bytes:
        line = core.ffi.new("uint8_t **")
        length = core.lib.ntru_port_release(self._pointer, line)
        return core.read(line[0], length) if length else b""

    def take_drops(self) -> Counter[str]:
        """What it has dropped since the last call, by cause."""
        drops = core.ffi.new("struct ntru_port_drops *")
        core.lib.ntru_port_take_drops(self._pointer, drops)
        return Counter({cause: getattr(drops, cause) for cause in dir(drops)})


class UdpPort(Port):
    def __init__(self, hub: Hub, address: Address, mtu: int, retry_ms: int) -> None:
        family, local = address.resolve()
        self._socket = socket.socket(family, socket.SOCK_DGRAM)
        try:
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SOCKET_BUFFER)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BUFFER)
            self._socket.bind(local)
        except OSError as error:
            self._socket.close()
            raise OSError(f"cannot listen on UDP {address}: {error.strerror}") from None
        self.name = str(Address(*self._socket.getsockname()[:2]))
        super().__init__(hub, self._socket.fileno(), mtu, retry_ms)

    def close(self) -> None:
        super().close()
        self._socket.close()

    def descriptor(self) -> int:
        return self._socket.fileno()


class SerialPort(Port):
    def __init__(self, hub: Hub, line: Line, mtu: int, retry_ms: int) -> None:
        self._line = line
        self.name = line.name
        super().__init__(hub, -1, mtu, retry_ms)

    def close(self) -> None:
        super().close()
        self._line.close()

    def descriptor(self) -> int | None:
        return self._line.descriptor()

    def serve(self) -> None:
        self._serve(self._line.read())

    def release(self) -> None:
        self._line.write(self._release())
        self.busy |= self._line.writing
