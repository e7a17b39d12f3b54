# SPDX-License-Identifier: Apache-2.0
"""What the gateway and the bridge share: a store, its outputs, the live page, and their options."""

import argparse
import shlex
import signal
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ntru import arguments, console
from ntru.gateway import address, outputs, web
from ntru.gateway.control.responder import Responder
from ntru.gateway.health import Health
from ntru.gateway.outputs import broker, marks
from ntru.gateway.outputs.base import Output
from ntru.gateway.retention import Retention
from ntru.gateway.schema import StoreError
from ntru.gateway.store import Store

if TYPE_CHECKING:
    from ntru.gateway.control.mqtt import Mailbox

_REPORT_SECONDS = 10
_TEND_SECONDS = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--keep",
        type=arguments.within(float, 0, 36500),
        metavar="DAYS",
        help="delete older readings once every output has them (default: keep all)",
    )
    parser.add_argument(
        "--forget-output",
        action="append",
        default=[],
        metavar="NAME",
        help="stop keeping readings for an output of an earlier run; --keep prints its name",
    )
    parser.add_argument(
        "--web",
        type=address.parse,
        metavar="[HOST:]PORT",
        help="serve the live page, /healthz and /metrics; on loopback unless HOST is given",
    )
    web.add_arguments(parser)
    outputs.add_arguments(parser)


def _describe(totals: Mapping[str, Any]) -> str:
    counts = {name: totals[name] for name in ("readings", "lost", "duplicates", "sessions")}
    return " ".join(f"{name}={count}" for name, count in (counts | totals["rejects"]).items())


class Service:
    def __init__(self, store: Store, sinks: list[Output], keep_days: float | None) -> None:
        self.store = store
        #: Of the live page.
        self.url: str | None = None
        #: The one that asked it to stop.
        self.signal: int | None = None
        self.health = Health(sinks)
        self._outputs = sinks
        self._keep_days = keep_days
        self._retention = Retention(store, keep_days)
        self._report_at = time.monotonic() + _REPORT_SECONDS
        self._tend_at = 0.0
        self._reported = ""
        self._responder: Responder | None = None
        self._mailbox: Mailbox | None = None

    def responder(self) -> Responder:
        """For a gateway or a bridge that has a way back to its nodes."""
        self._responder = Responder(self.store, self._retention.distrust)
        return self._responder

    def take_commands(self, options: argparse.Namespace) -> None:
        """From MQTT, if that is wanted. Call it once the nodes are known."""
        settings = broker.chosen(options) if options.mqtt_commands else None
        if settings is not None and self._responder is not None:
            from ntru.gateway.control import mqtt  # Its library is slow to import.

            self._mailbox = mqtt.Mailbox(
                settings, options.mqtt_commands, self.store, self._responder
            )

    def tell(self, data: Mapping[str, object], text: str) -> None:
        """A result; but standard output may belong to the readings."""
        if any(output.takes_stdout for output in self._outputs):
            console.note(text)
        else:
            console.result(data, text)

    def ready(self, data: Mapping[str, object], text: str) -> None:
        """Start the outputs, now that the nodes have their names, and say so."""
        gateway = self.store.gateway_id()
        for output in self._outputs:
            output.start(self.store)
        if self._keep_days is not None:
            self._name_absent_outputs()
        self.health.beat()
        facts = {"event": "ready", "gateway": gateway, "store": str(self.store.path), **data}
        page = f"\nthe live page is at {self.url}" if self.url else ""
        self.tell({**facts, "web": self.url}, f"{text}; storing in {self.store.path}{page}")

    def _name_absent_outputs(self) -> None:
        with self.store.transaction():
            known = marks.of_outputs(self.store)
        for name in sorted(known.keys() - {output.name for output in self._outputs}):
            console.warn(
                f"--keep deletes nothing that the output {name} lacks, though this run is without"
                f" it. If it is gone for good, add --forget-output {shlex.quote(name)}"
            )

    def forget(self, names: list[str]) -> None:
        """Drop these outputs of earlier runs."""
        known = marks.of_outputs(self.store)
        for name in names:
            if any(name == output.name for output in self._outputs):
                raise console.UsageError(f"--forget-output: {name} is an output of this run")
            if name not in known:
                others = ", ".join(map(shlex.quote, known)) or "none"
                console.warn(f"there is no output {name} to forget; the store knows {others}")
            else:
                marks.forget(self.store, name)

    def close(self) -> None:
        for output in self._outputs:
            output.stop()
        if self._mailbox is not None:
            self._mailbox.stop()
        with suppress(StoreError):  # The next start finds the same jumps.
            if self._responder is not None:
                self._responder.close()
            self._retention.close()

    def stored(self) -> None:
        """Tell the outputs that there may be new readings."""
        for output in self._outputs:
            output.wake()

    def running(self) -> bool:
        """Call it at least once a second. Raises what ended an output for good."""
        for output in self._outputs:
            # Ctrl-C ends the consumer of a pipe too.
            if output.failure is not None and self.signal is None:
                raise output.failure
        if self._mailbox is not None and self._mailbox.failure is not None:
            raise self._mailbox.failure
        if self._responder is not None:
            self._responder.tend()
        self.health.beat()
        now = time.monotonic()
        if now >= self._report_at:
            self._report_at = now + _REPORT_SECONDS
            self.report(if_changed=True)
        if now >= self._tend_at:
            self._tend_at = now + _TEND_SECONDS
            self._retention.tend()
        return self.signal is None

    def report(self, if_changed: bool = False) -> None:
        with self.store.transaction():
            totals = self.store.totals()
        text = f"totals: {_describe(totals)}"
        if not if_changed or text != self._reported:
            self._reported = text
            self.tell({"event": "totals", **totals}, text)

    def drain(self, patience: float) -> bool:
        """Whether the outputs got every reading. Waits for as long as they make progress."""
        with self.store.transaction():
            newest = self.store.newest()
        self.stored()
        reached, give_up = None, 0.0
        stopping = self.signal is not None
        while any(each.is_busy(newest) and each.failure is None for each in self._outputs):
            progress = [output.progress() for output in self._outputs]
            if progress != reached and (reached is None or not stopping):
                reached, give_up = progress, time.monotonic() + patience
            if time.monotonic() > give_up or not (self.running() or stopping):
                break
            time.sleep(0.02)
        self.running()
        with self.store.transaction():
            lacking = [marks.lacking(self.store, output.progress()) for output in self._outputs]
        for output, count in zip(self._outputs, lacking, strict=True):
            if count:
                console.warn(
                    f"{output.label} lacks {count} readings;"
                    " they are stored, and follow at the next start"
                )
        return not any(lacking)

    def exit_code(self) -> int:
        return 128 + signal.SIGINT if self.signal == signal.SIGINT else 0


@contextmanager
def _stopped_by_signals(service: Service) -> Iterator[None]:
    def stop(number: int, _frame: object) -> None:
        service.signal = number

    in_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def started(options: argparse.Namespace, path: Path) -> Iterator[Service]:
    """Opens the store and the page. The outputs wait for `Service.ready()`."""
    sinks = outputs.chosen(options)
    with ExitStack() as stack:
        stack.enter_context(console.without_waiting())
        store = stack.enter_context(Store(path))
        service = Service(store, sinks, options.keep)
        with store.transaction():
            for output in sinks:
                output.identify(store)
            service.forget(options.forget_output)
        stack.enter_context(_stopped_by_signals(service))
        if options.web is not None:
            host, port = options.web
            page = web.serve(path, host, port, options, service.health)
            service.url = stack.enter_context(page)
        stack.callback(service.close)
        yield service
