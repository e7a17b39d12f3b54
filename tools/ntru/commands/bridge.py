# SPDX-License-Identifier: Apache-2.0
"""Store and pass on the readings that a Zephyr gateway prints.

SOURCE is the gateway's serial port, socket://HOST:PORT, a log file, or - for standard input. A
reading that comes again is stored once, and all else on the line is passed over. A file is read to
its end, from where the last run stopped. The exit code is 1 if an output did not get every reading
by then.

On a port, the gateway is told of each reading once it is on the disk, and only then acknowledges
it. A line that fails its checksum is counted, and its node sends the reading again. With --key,
the nodes are also given the time, and what `ntru send` and `ntru update` have left in the store.

example:
  ntru bridge /dev/ttyACM0 --web 8080 --mqtt mqtt://localhost --home-assistant
  ntru bridge console.log --csv readings.csv
"""

import argparse
from contextlib import closing, nullcontext
from pathlib import Path

from ntru import arguments, console, keys
from ntru.fleet import backups, enrolment
from ntru.gateway import line, service, sources
from ntru.gateway.bridge import Bridge
from ntru.gateway.control.relay import Relay

_DRAIN_SECONDS = 10
_DRAIN_SECONDS_IF_STOPPED = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE")
    add("--db", type=Path, default=Path("bridge.db"), metavar="FILE", help="default: %(default)s")
    add("--baud", type=arguments.baud, default=line.BAUD, help="default: %(default)s")
    add("--follow", action="store_true", help="wait at a file's end for more, as `tail -F` does")
    add("--names", type=Path, metavar="FILE", help="name the nodes as this enrolment list does")
    add(
        "--key",
        type=Path,
        metavar="PATH",
        help="one of the gateway's private keys, as for `ntru manage`: for commands and updates",
    )
    service.add_arguments(parser)


def _copy(running: service.Service, source: sources.Source, bridge: Bridge) -> bytes | None:
    """Returns what was left unfinished at the end; None if it was stopped before."""
    rest = b""
    shown = console.progress("reading", source.size, "bytes") if source.size else None
    with shown or nullcontext(lambda _: None) as advance:
        while running.running():
            data = source.read()
            if data == b"":
                source.answer(bridge.answers())
                continue
            rest += data or b""
            unchecked = bridge.counts["unchecked"]
            with running.store.transaction():
                if length := bridge.take(rest, last=data is None):
                    source.taken(rest[:length])
            source.answer(bridge.answers())
            if source.live and not unchecked and bridge.counts["unchecked"]:
                console.warn("this gateway prints no checksums, and waits for no answer: update it")
            rest = rest[length:]
            running.stored()
            advance(length)
            if data is None:
                return rest
    return None


def _held_keys(options: argparse.Namespace, is_port: bool) -> list[keys.Key]:
    if options.key is None:
        if options.mqtt_commands and options.mqtt:
            raise console.UsageError("--mqtt-commands needs --key, or the gateway takes none")
        return []
    if not is_port:
        raise console.UsageError("--key is for the gateway's port: a log has no way back")
    if not (held := backups.private_keys(options.key)):
        raise console.Failure(f"{options.key} holds no private key of a gateway with sessions")
    return held


def run(options: argparse.Namespace) -> int:
    names = [] if options.names is None else enrolment.read(options.names)
    # First, since a mistyped name must not leave an empty store behind.
    held = _held_keys(options, sources.is_port(options.source))
    with (
        service.started(options, options.db) as running,
        closing(
            sources.opened(options.source, running.store, options.baud, options.follow)
        ) as source,
    ):
        with running.store.transaction():
            for each in names:
                running.store.set_node(each.node, each.name, each.revoked)
        relay = Relay(running.store, running.responder(), held) if source.live else None
        running.take_commands(options)
        running.ready({"source": options.source}, f"reading {options.source}")
        bridge = Bridge(running.store, source.live, source.from_start, relay)
        rest = _copy(running, source, bridge)
        if rest is not None and b"[{" in rest.replace(b"\0", b""):
            console.warn("the last reading is cut short, and was left out")
        if bridge.counts["damaged"]:
            console.warn(f"{bridge.counts['damaged']} lines held a damaged reading")
        drained = running.drain(_DRAIN_SECONDS_IF_STOPPED if rest is None else _DRAIN_SECONDS)
        running.report()
        if running.signal is not None:
            return running.exit_code()
        with running.store.transaction():
            if running.store.newest() == 0:
                raise console.Failure(f"{options.source} holds no reading of a Zephyr gateway")
        return 0 if drained else 1
