# SPDX-License-Identifier: Apache-2.0
"""The gateway's loop: receive, store, and only then answer."""

import select
import time
from collections import Counter
from collections.abc import Iterator, Sequence

from ntru import console
from ntru.gateway.folder import Folder
from ntru.gateway.hub import Hub
from ntru.gateway.ports import Port
from ntru.gateway.schema import StoreError
from ntru.gateway.service import Service

#: The least time between two commits. Under load, it is what lets one commit take many readings.
_COMMIT_SECONDS = 0.02
_SWEEP_SECONDS = 1.0
_BUSY_SECONDS = 0.02
_IDLE_SECONDS = 0.1
_SLICE_SECONDS = 0.02


def _reload(folder: Folder, hub: Hub) -> Iterator[None]:
    try:
        keys, nodes = yield from folder.reading()
        nodes.hurry()
        hub.set_keys(keys)
        yield from hub.taking(nodes)
        console.note(f"read {folder.path} again: {len(nodes)} nodes, {len(keys)} keys")
    except StoreError:
        raise
    except BlockingIOError:
        folder.read_again()  # `ntru provision` is at work.
    except (OSError, ValueError) as error:
        console.warn(f"{error}; keeping the keys and nodes as they were")


class _Watch:
    """Follows the folder, a slice of time at a time, so that a long list stalls no reading."""

    def __init__(self, folder: Folder, hub: Hub) -> None:
        self._folder, self._hub = folder, hub
        self._steps: Iterator[None] | None = None
        self._look_at = 0.0

    def tend(self, now: float) -> bool:
        """Returns whether it has more to do."""
        if self._steps is None and now >= self._look_at:
            self._look_at = now + _IDLE_SECONDS
            if self._folder.has_changed():
                self._steps = _reload(self._folder, self._hub)
        for _ in self._steps or ():
            if time.monotonic() > now + _SLICE_SECONDS:
                return True
        self._steps = None
        return False


def _sweep(hub: Hub, ports: Sequence[Port]) -> None:
    hub.sweep(sum((port.take_drops() for port in ports), Counter()))


def _wait(ports: Sequence[Port], seconds: float) -> list[Port]:
    """The ports that have something to do."""
    poll, by_descriptor = select.poll(), {}
    for port in ports:
        if (descriptor := port.descriptor()) is not None:
            poll.register(descriptor, select.POLLIN)
            by_descriptor[descriptor] = port
        if port.busy:
            seconds = min(seconds, _BUSY_SECONDS)
    ready = [by_descriptor[descriptor] for descriptor, _ in poll.poll(max(seconds, 0) * 1000)]
    return [port for port in ports if port.busy or port in ready]


def serve(service: Service, folder: Folder, hub: Hub, ports: Sequence[Port]) -> None:
    """Until the service is told to stop. If the store fails, no answer that rests on it is sent."""
    commit_at = sweep_at = 0.0
    holding, watch, idle = False, _Watch(folder, hub), _IDLE_SECONDS
    while service.running():
        for port in _wait(ports, commit_at - time.monotonic() if holding else idle):
            port.serve()
        now = time.monotonic()
        holding = hub.has_news()
        if holding and now >= commit_at:
            hub.commit()
            service.stored()
            holding, commit_at = False, now + _COMMIT_SECONDS
        if holding:
            continue
        for port in ports:
            port.release()
        if now >= sweep_at:
            _sweep(hub, ports)
            sweep_at = now + _SWEEP_SECONDS
        idle = 0 if watch.tend(time.monotonic()) else _IDLE_SECONDS
    _sweep(hub, ports)
    for port in ports:
        port.release()
