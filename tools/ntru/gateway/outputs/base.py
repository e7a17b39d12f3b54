# SPDX-License-Identifier: Apache-2.0
"""A thread that delivers the store's readings in order, and remembers there how far it came."""

import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from ntru import console
from ntru.gateway.reader import Reading
from ntru.gateway.schema import StoreError
from ntru.gateway.store import Mark, Store

#: Few enough that the gateway, which shares the store and the interpreter, never waits long.
BATCH = 250

_SAVE_SECONDS = 1.0
_RETRY_SECONDS = 0.25
_RETRY_SECONDS_MAX = 8.0
_STOP_SECONDS = 2.0


class Output(ABC):
    """While it is in trouble the readings wait in the store, and the gateway carries on."""

    takes_stdout = False
    _store: Store

    def __init__(self, name: str, label: str) -> None:
        """`name` finds its mark at the next start. `label` is for messages."""
        self.name, self.label = name, label
        #: The id of the last reading that has arrived.
        self.delivered = 0
        #: What ended it for good.
        self.failure: Exception | None = None
        #: Why it cannot deliver at present, if so.
        self.trouble = ""
        self._news, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name=label, daemon=True)
        self._saved: Mark | None = None
        self._save_at = 0.0
        self._retry = _RETRY_SECONDS

    @abstractmethod
    def _begin(self, place: Any) -> None:
        """Before the thread starts, with the place of its last mark. An error is final."""

    @abstractmethod
    def _step(self) -> None:
        """Deliver a few readings, or wait for some. After an OSError it is tried again."""

    @abstractmethod
    def _secure(self) -> Mark:
        """Make sure of what has been delivered, and return where a restart should go on."""

    def identify(self, store: Store) -> None:  # noqa: B027
        """Settle `name`, and take over a mark that it has under another. In a transaction."""

    def progress(self) -> Mark:
        """What has arrived so far."""
        return Mark(self.delivered)

    def is_busy(self, newest: int) -> bool:
        """Whether waiting may bring it further."""
        return self.delivered < newest

    def _disconnect(self) -> None:  # noqa: B027
        """After trouble, and at the end."""

    def start(self, store: Store) -> None:
        self._store = store
        with store.transaction():
            mark = store.mark(self.name) or Mark(0)
        self.delivered = mark.reading or 0
        self._begin(mark.place)
        self._save()  # From here on the store keeps its readings.
        self._thread.start()

    def wake(self) -> None:
        self._news.set()

    def stop(self) -> None:
        self._stopping.set()
        self._news.set()
        if self._thread.is_alive():
            self._thread.join(_STOP_SECONDS)

    def _next(self, after: int, limit: int) -> list[Reading]:
        self._news.clear()
        with self._store.transaction():
            return self._store.after(after, limit)

    def _wait(self, seconds: float) -> None:
        """For readings that came since `_next()`."""
        self._news.wait(seconds)

    def _save(self) -> None:
        progress, mark = self.progress(), self._secure()
        with self._store.transaction():
            self._store.set_mark(self.name, mark)
        self._saved, self._save_at = progress, time.monotonic() + _SAVE_SECONDS

    def _is_well(self) -> None:
        if self.trouble:
            console.note(f"{self.label} works again")
        self.trouble, self._retry = "", _RETRY_SECONDS

    def _try(self) -> None:
        try:
            self._step()
            if time.monotonic() >= self._save_at and self.progress() != self._saved:
                self._save()
        except OSError as error:
            if isinstance(error, StoreError):
                raise
            self._disconnect()
            if (trouble := str(error)) != self.trouble:
                console.warn(f"{self.label}: {trouble}; its readings wait in the store")
            self.trouble = trouble
            self._stopping.wait(self._retry)
            self._retry = min(2 * self._retry, _RETRY_SECONDS_MAX)

    def _run(self) -> None:
        try:
            while not self._stopping.is_set():
                self._try()
        except Exception as error:
            self.failure = error
        with suppress(OSError):
            self._save()
        self._disconnect()
