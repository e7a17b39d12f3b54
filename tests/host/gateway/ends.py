# SPDX-License-Identifier: Apache-2.0
"""The two ways from a node to a store, each in this process and one message at a time."""

import errno
import zlib

from ntru.fleet import enrolment
from ntru.gateway.bridge import Bridge
from ntru.gateway.folder import Folder
from ntru.gateway.hub import Hub
from ntru.gateway.ports import SerialPort
from ntru.native import core
from scripts.emulators.host import link, senml, session


class Linux:
    """`ntru gateway` on a serial line. It stands in for the line, too."""

    name, writing, descriptor = "line", False, None

    def __init__(self, folder, damage):
        self._listed, self._damage = Folder(folder).read(), damage

    def start(self, store):
        self._hub = Hub(store)
        self._hub.set_keys(self._listed[0])
        self._hub.set_nodes(self._listed[1])
        self._port = SerialPort(self._hub, self, 32000, 250)

    def stop(self):
        self._port.close()
        self._hub.close()

    def take(self, message):
        self._arriving = self._damage(link.frame(message))
        self._port.serve()
        self._hub.commit()
        self._port.release()
        return link.unframe(self._leaving)

    def read(self):
        return self._arriving

    def write(self, data):
        self._leaving = self._damage(data)

    def close(self):
        pass

    def reset_device(self, erased):
        """It has none."""


class Bridged(session.Gateway):
    """The C gateway, printing as docs/reference/zephyr-gateway.md says, and the real bridge."""

    def __init__(self, folder, damage):
        self._keys = Folder(folder).read()[0]
        self._listed = enrolment.read(folder / enrolment.FILE)
        self._damage = damage
        #: Each line as it was printed.
        self.printed = []
        self.reset_device(erased=True)

    def reset_device(self, erased):
        fresh = {it.node: session.Enrolment(it.secret, it.public_key) for it in self._listed}
        super().__init__(self._keys, fresh if erased else self._nodes)
        self.extend()
        self._dictionaries = core.ffi.new("struct ntru_dictionary[]", len(self._nodes))
        self._take_pack = core.ffi.callback("ntru_pack_fn", lambda _, *it: self._deliver(*it))

    def _deliver_batch(self, node, place, payload, length):
        arrival = core.ffi.addressof(self._gateway[0], "arrival")
        return core.lib.ntru_dictionary_read(
            self._dictionaries + place,
            node,
            arrival,
            payload,
            length,
            self._take_pack,
            core.ffi.NULL,
        )

    def start(self, store):
        self._output, self._bridge, self._rest = store, Bridge(store, live=True), b""

    def stop(self):
        pass

    def take(self, message):
        return self.receive(message)

    def _deliver(self, node, payload, length):
        super()._deliver(node, payload, length)
        came = self._gateway.arrival
        fields = f'"session":"{came.session}-{came.nonce:08x}","record":{came.record},'
        fields += '"anew":true,' * came.anew + '"batch":true,' * came.batch
        line = "[{" + fields + senml.to_json(node, self.delivered.pop().payload)[2:]
        self.printed.append(line)
        crc = f"0x{zlib.crc32(line.encode()):08x}"
        self._rest += self._damage(f"confirm {crc}\r\n{line}\r\n".encode())
        with self._output.transaction():
            self._rest = self._rest[self._bridge.take(self._rest) :]
        answered = f"stored {crc}\r".encode() in self._damage(self._bridge.answers())
        return 0 if answered else -errno.ETIMEDOUT
