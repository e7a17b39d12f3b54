# SPDX-License-Identifier: Apache-2.0
"""Readings to standard output, whose consumer may stall, or go with readings unread."""

import fcntl
import os
import select
import stat
import sys
import termios
import time
from collections import deque
from typing import Any, NamedTuple

from ntru import console
from ntru.gateway.outputs.base import BATCH, Output
from ntru.gateway.outputs.formats import Format
from ntru.gateway.store import Mark

_STDOUT = 1
_POLL_SECONDS = 0.05
_IDLE_SECONDS = 0.5
#: A consumer that has read all it wants, as `head` does, is gone by then.
_LEAVE_SECONDS = 0.5
#: A consumer reads ahead of its work. It is through with a reading once it has come back for so
#: many more bytes, or for what was written so much later.
_AHEAD_BYTES = 128 * 1024
_AHEAD_SECONDS = 10


class _Piece(NamedTuple):
    #: The last reading that it completes.
    reading: int
    #: Bytes written, up to its end.
    end: int
    time: float


class Stream(Output):
    takes_stdout = True

    def __init__(self, form: Format) -> None:
        super().__init__(f"{form.name} -", "standard output")
        self._format = form
        self._poll = select.poll()
        self._poll.register(_STDOUT, select.POLLOUT)
        #: What is yet to be written, and the last reading in it.
        self._waiting: deque[tuple[bytes, int]] = deque()
        #: Written and unread; read a moment ago; read, but perhaps in the consumer's buffer.
        self._unread: deque[_Piece] = deque()
        self._read: deque[tuple[int, float]] = deque()
        self._doubtful: deque[_Piece] = deque()
        self._written = self._taken = self._certain = 0

    def _begin(self, place: Any) -> None:
        mode = os.fstat(_STDOUT).st_mode
        self._is_pipe = stat.S_ISFIFO(mode)
        self._has_consumer = self._is_pipe or stat.S_ISSOCK(mode)
        self._taken = self._certain = self.delivered
        self._waiting.append((self._format.header, self.delivered))

    def _secure(self) -> Mark:
        ended_well = self._stopping.is_set() and self.failure is None and not self._is_gone()
        return Mark(self.delivered if ended_well or not self._has_consumer else self._certain)

    def _is_gone(self) -> bool:
        return any(events & (select.POLLERR | select.POLLHUP) for _, events in self._poll.poll(0))

    def _take(self) -> None:
        """In pieces that a pipe takes whole, so that no line of standard error lands in one."""
        with self._store.transaction():  # Rendering beside the gateway's commit would starve it.
            for reading in self._next(self._taken, BATCH):
                data = self._format.render([reading])
                if self._waiting and len(self._waiting[-1][0]) + len(data) <= select.PIPE_BUF:
                    data = self._waiting.pop()[0] + data
                self._waiting.append((data, reading.id))
                self._taken = reading.id

    def _write(self) -> None:
        data, reading = self._waiting.popleft()
        length = os.write(_STDOUT, data[: select.PIPE_BUF])
        self._written += length
        if length < len(data):
            self._waiting.appendleft((data[length:], reading))
        elif self._has_consumer:
            self._unread.append(_Piece(reading, self._written, time.monotonic()))
        else:
            self.delivered = reading

    def _follow_consumer(self) -> None:
        now, read = time.monotonic(), self._written
        if self._is_pipe:
            read -= int.from_bytes(fcntl.ioctl(_STDOUT, termios.FIONREAD, bytes(4)), sys.byteorder)
        if self._is_gone():
            raise BrokenPipeError
        while self._unread and self._unread[0].end <= read:
            last = self._unread.popleft()
            self._read.append((last.reading, now))
            self._doubtful.append(last)
            while (first := self._doubtful[0]).end + _AHEAD_BYTES <= last.end or (
                first.time + _AHEAD_SECONDS <= last.time
            ):
                self._certain = self._doubtful.popleft().reading
        while self._read and now - self._read[0][1] >= _LEAVE_SECONDS:
            self.delivered = self._read.popleft()[0]

    def _step(self) -> None:
        if not self._waiting:
            self._take()
        try:
            self._follow_consumer()
            if not self._waiting:
                self._wait(_POLL_SECONDS if self._unread or self._read else _IDLE_SECONDS)
            elif self._poll.poll(_POLL_SECONDS * 1000):
                self._write()
        except OSError as error:
            cause = "its consumer has gone" if isinstance(error, ConnectionError) else error
            raise console.Failure(
                f"standard output: {cause}. The readings are stored, and the next start repeats"
                " those that may be unread"
            ) from error
