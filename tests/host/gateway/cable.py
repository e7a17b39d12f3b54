# SPDX-License-Identifier: Apache-2.0
"""A serial cable from Renode to a program, which records what it carries and can drop a byte."""

import os
import select
import threading
import tty
from contextlib import contextmanager, suppress


class Cable:
    def __init__(self, device):
        self._board = os.open(device, os.O_RDWR | os.O_NOCTTY)
        self._far, self._near = os.openpty()
        for each in (self._board, self._near):
            tty.setraw(each)
        os.set_blocking(self._far, False)
        self.port = os.ttyname(self._near)
        self.heard = self.typed = b""
        #: The byte after the next of these words is dropped, once.
        self.drop_after = None
        self.plugged = True

    def _from_board(self, data):
        passed = bytearray()
        for byte in data:
            if self.drop_after and self.heard.endswith(self.drop_after):
                self.drop_after = None
            else:
                passed.append(byte)
            self.heard += bytes([byte])
        with suppress(BlockingIOError):  # Nobody is listening.
            os.write(self._far, passed)

    def carry(self):
        while self.plugged:
            ready = select.select([self._board, self._far], [], [], 0.1)[0]
            if self._board in ready:
                self._from_board(os.read(self._board, 4096))
            if self._far in ready:
                self.typed += (data := os.read(self._far, 4096))
                os.write(self._board, data)
        for each in (self._board, self._far, self._near):
            os.close(each)


@contextmanager
def cable_to(device):
    cable = Cable(device)
    thread = threading.Thread(target=cable.carry)
    thread.start()
    try:
        yield cable
    finally:
        cable.plugged = False
        thread.join()
