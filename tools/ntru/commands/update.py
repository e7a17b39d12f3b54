# SPDX-License-Identifier: Apache-2.0
"""Signed firmware: its key, the first flash with MCUboot, and updates.

example:
  ntru update key fleet/signing.pem
  ntru update hex build/node fleet node-1.hex --node 1
  ntru update start fleet build/node/sensor_node/zephyr/zephyr.signed.bin --all --wait
  ntru update send /dev/ttyACM0 build/node/sensor_node/zephyr/zephyr.signed.bin
"""

# The verbs import their libraries themselves: those are slow to load, and `ntru --help` needs none.

import argparse
import asyncio
import math
from collections.abc import Callable
from pathlib import Path

from ntru import arguments, console, secretfiles
from ntru.fleet import devices
from ntru.gateway.control import outside

#: Seconds for one answer.
TIMEOUT = 20.0
#: Seconds for the swap and the trial, which by default ends after 600.
WAIT = 720.0

_SECONDS = arguments.within(float, 0.001, 1e9)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(title="verbs", metavar="VERB", required=True)

    def verb(
        name: str, action: Callable[[argparse.Namespace], None], summary: str
    ) -> argparse.ArgumentParser:
        sub = verbs.add_parser(name, help=summary, description=summary)
        sub.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="as JSON")
        sub.set_defaults(verb_=action)
        return sub

    key = verb("key", _key, "make an ECDSA P-256 signing key")
    key.add_argument("file", type=Path, help="where to write it; never replaced")
    whole = verb("hex", _hex, "make the one file that a blank chip is flashed with")
    whole.add_argument("build", type=Path, help="a build with sysbuild and MCUboot")
    whole.add_argument("keys", type=Path, help="a folder of `ntru provision` or `./run provision`")
    whole.add_argument("file", type=Path, help="where to write it; never replaced")
    whole.add_argument("--node", metavar="ID", help="whose keys; not for a gateway")
    look = verb("status", _status, "show the images that a device holds")
    push = verb("send", _send, "update a device, and wait until it keeps the image")
    for each in (look, push):
        each.add_argument("port", help="the serial port of the device's console")
        each.add_argument(
            "--timeout",
            type=_SECONDS,
            default=TIMEOUT,
            metavar="SECONDS",
            help="for one answer (default: %(default)g)",
        )
    push.add_argument("image", type=Path, help="a build's zephyr.signed.bin")
    push.add_argument(
        "--key",
        type=Path,
        metavar="PATH",
        help="log in to a gateway with this, as for `ntru manage` (default: the device's button)",
    )
    push.add_argument(
        "--wait",
        type=_SECONDS,
        default=WAIT,
        metavar="SECONDS",
        help="for the swap and the trial (default: %(default)g)",
    )
    _add_rollouts(verb)


def _add_rollouts(verb: Callable[..., argparse.ArgumentParser]) -> None:
    start = verb("start", _over_link("start"), "hand a gateway an image for chosen nodes")
    progress = verb("progress", _over_link("progress"), "show how far a rollout has come")
    stop = verb("stop", _over_link("stop"), "let no further node install a rollout's image")
    resume = verb("resume", _over_link("resume"), "go on with a rollout that has stopped")
    for each in (start, progress, stop, resume):
        outside.add_store(each)
    start.add_argument("image", type=Path, help="a build's zephyr.signed.bin")
    outside.add_nodes(start, required=True)
    for name, least, usual, text in (
        ("--first", 1, 3, "so many nodes must keep it before others get it"),
        ("--at-once", 1, 50, "so many may then be updating at a time"),
        ("--tolerate", 0, 0, "stop once more than so many have rolled back or failed"),
    ):
        count, text = arguments.within(int, least, 10**9), f"{text} (default: {usual})"
        start.add_argument(name, type=count, default=usual, metavar="N", help=text)
    start.add_argument("--board", metavar="NAME", help="for an image that does not name its own")
    for each in (progress, stop, resume):
        number = arguments.within(int, 1, 10**9)
        each.add_argument(
            "rollout", type=number, nargs="?", help="its number (default: the latest)"
        )
    for each in (start, progress, resume):
        each.add_argument(
            "--wait",
            type=_SECONDS,
            nargs="?",
            const=math.inf,
            metavar="SECONDS",
            help="until it ends, and at most so long; fail unless it is done",
        )


def _over_link(name: str) -> Callable[[argparse.Namespace], None]:
    def act(options: argparse.Namespace) -> None:
        from ntru.update import over_link

        getattr(over_link, name)(options)

    return act


def run(options: argparse.Namespace) -> None:
    options.verb_(options)


def _key(options: argparse.Namespace) -> None:
    from ntru.update import signing_key

    signing_key.make(options.file)
    advice = "Keep it secret, and keep a copy: updates need it."
    console.result({"file": str(options.file)}, f"Wrote {options.file}. {advice}")


def _hex(options: argparse.Namespace) -> None:
    from ntru.update import first_flash

    try:
        node = None if options.node is None else devices.node_id(options.node)
    except ValueError as error:
        raise console.UsageError(str(error)) from None
    file, content = options.file, first_flash.merged(options.build, options.keys, node)
    try:
        secretfiles.write(file.parent, {file.name: content})
    except FileExistsError:
        problem = "exists, and may be the only copy of a device's keys"
        raise console.Failure(f"{file} {problem}") from None
    advice = "It holds keys: flash it to one device, and delete it."
    console.result({"file": str(file), "node": node}, f"Wrote {file}. {advice}")


def _echo(line: str) -> None:
    """What the device prints meanwhile."""
    console.result({"console": line}, line)


def _status(options: argparse.Namespace) -> None:
    from ntru.update import over_serial

    running, *others = asyncio.run(over_serial.slots(options.port, options.timeout, _echo))
    lines = [f"running: {running.version}, {'confirmed' if running.confirmed else 'on trial'}"]
    spares = []
    for other in others:
        is_next = bool(other.pending or other.confirmed)
        spares.append({"version": other.version, "boots_next": is_next})
        lines.append(f"spare:   {other.version}{', boots at the next reset' * is_next}")
    facts = {"running": running.version, "confirmed": bool(running.confirmed), "spare": spares}
    console.result(facts, "\n".join(lines))


def _send(options: argparse.Namespace) -> None:
    from ntru.update import over_serial
    from ntru.update.image import Image

    image = Image.load(options.image)
    if options.key:
        over_serial.unlock_gateway(options.port, options.key, options.timeout)
    asyncio.run(over_serial.send(options.port, image, options.timeout, options.wait, _echo))
    console.result({"running": str(image), "confirmed": True}, f"{image} is running and confirmed")
