# SPDX-License-Identifier: Apache-2.0
"""Run a fleet of nodes on the real link code, to try a gateway with no hardware.

The first run makes FOLDER, with fresh keys for the nodes and for their gateway. The nodes keep
trying until `ntru gateway FOLDER` answers, and run until Ctrl-C, or until each has delivered its
--readings. The exit code is 1 if it ends by itself, and some reading was never acknowledged.

example:
  ntru simulate fleet --nodes 50 --loss 0.1 --reboots 0.01
  ntru gateway fleet --web 8080    # in a second terminal
"""

import argparse
import secrets
import time
from pathlib import Path

from ntru import arguments, console, keys
from ntru.arguments import within
from ntru.commands import _files
from ntru.gateway import address
from ntru.simulate import fleet, fleet_files

_NODES = 10
_NODES_MAX = 20000
_ID_MAX = 0xFFFFFFFF
_TURN_SECONDS = 0.1
_REPORT_SECONDS = 2
#: Nodes boot no faster than this, as a gateway could not shake hands much faster.
_BOOT_MS = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    add = parser.add_argument_group("making the fleet").add_argument
    add("--nodes", type=within(int, 1, _NODES_MAX), metavar="N", help=f"default: {_NODES}")
    add("--first-id", type=within(int, 0, _ID_MAX), metavar="ID", help="default: 1")
    add("--sealed", type=within(int, 0, _NODES_MAX), metavar="N", help="so many use sealed mode")
    add(
        "--set",
        type=_files.set_name,
        action="append",
        metavar="NAME",
        help=f"the parameter set; repeat it for a mixed fleet (default: {keys.DEFAULT_SET})",
    )
    add("--create-only", action="store_true", help="make FOLDER, and run nothing")

    add = parser.add_argument_group("running it").add_argument
    add(
        "--udp",
        type=address.parse,
        default=address.Address(address.LOOPBACK, address.UDP_PORT),
        metavar="[HOST:]PORT",
        help="the gateway (default: %(default)s)",
    )
    add(
        "--interval",
        type=within(float, 0, 86400),
        default=1,
        metavar="SECONDS",
        help="between a node's readings; 0 is as fast as they are taken (default: %(default)s)",
    )
    add("--readings", type=within(int, 1, _ID_MAX), metavar="N", help="for each node")
    add(
        "--patience",
        type=within(float, 0, 86400),
        default=60,
        metavar="SECONDS",
        help="with --readings, give up after so long without progress (default: %(default)s)",
    )
    share = within(float, 0, 1)
    add("--loss", type=share, default=0, metavar="SHARE", help="of packets, each way: 0 to 1")
    add("--reboots", type=share, default=0, metavar="SHARE", help="of readings that end in one")
    add("--rollbacks", type=share, default=0, metavar="SHARE", help="of new images that fail")
    add("--board", default=fleet.BOARD, metavar="NAME", help="as reported (default: %(default)s)")
    add("--seed", type=within(int, 0, _ID_MAX), metavar="N", help="for loss and reboots, not keys")
    add(
        "--mtu",
        type=arguments.mtu,
        default=arguments.UDP_MTU,
        metavar="BYTES",
        help="longer messages go in fragments (default: %(default)s)",
    )
    add(
        "--retry-ms",
        type=within(int, 1, 600000),
        default=2000,
        metavar="MS",
        help="a node's first wait for an answer (default: %(default)s)",
    )


def _make(options: argparse.Namespace) -> None:
    making = (options.nodes, options.first_id, options.sealed, options.set)
    if (options.folder / fleet_files.NODES).exists():
        if any(each is not None for each in making):
            console.warn(f"{options.folder} has its fleet already, which stays as it was made")
        return
    first = 1 if options.first_id is None else options.first_id
    ids = range(first, first + (options.nodes or _NODES))
    if ids[-1] > _ID_MAX:
        raise console.UsageError(f"a node's id is at most {_ID_MAX}")
    if (options.sealed or 0) > len(ids):
        raise console.UsageError(f"--sealed is more than the {len(ids)} nodes")
    fleet.allow_sockets(len(ids))
    fleet_files.create(options.folder, ids, options.set or [keys.DEFAULT_SET], options.sealed or 0)


def _describe(counts: dict[str, int]) -> str:
    shown = {name: n for name, n in counts.items() if n or name in ("measured", "acknowledged")}
    return " ".join(f"{name}={count}" for name, count in shown.items())


def _drive(nodes: fleet.Fleet, patience: float | None) -> None:
    delivered, moved = 0, time.monotonic()
    report_at = moved + _REPORT_SECONDS
    while nodes.run(_TURN_SECONDS):
        counts, now = nodes.counts(), time.monotonic()
        if counts["acknowledged"] + counts["sealed"] > delivered or not counts["waiting"]:
            delivered, moved = counts["acknowledged"] + counts["sealed"], now
        if patience is not None and now - moved > patience:
            return
        if now >= report_at:
            report_at = now + _REPORT_SECONDS
            console.note(_describe(counts))


def run(options: argparse.Namespace) -> int:
    _make(options)
    if options.create_only:
        count = len(fleet_files.read(options.folder))
        facts = {"event": "created", "folder": str(options.folder), "nodes": count}
        console.result(facts, f"{options.folder} holds {count} nodes")
        return 0
    plan = fleet.plan(
        board=options.board,
        rollbacks=options.rollbacks,
        loss=options.loss,
        reboots=options.reboots,
        chance=secrets.randbits(64) if options.seed is None else options.seed,
        readings=options.readings or fleet.ENDLESS,
        interval_ms=round(options.interval * 1000),
        retry_ms=options.retry_ms,
        mtu=options.mtu,
    )
    with fleet.Fleet(options.folder, options.udp, plan, _BOOT_MS) as nodes:
        console.note(f"{nodes.size} nodes send to UDP {options.udp}")
        try:
            _drive(nodes, options.patience if options.readings else None)
        finally:
            counts = nodes.counts()
            console.result({"event": "totals", **counts}, _describe(counts))
    if counts["waiting"]:
        raise console.Failure(
            f"{counts['waiting']} readings were not acknowledged:"
            f" is `ntru gateway {options.folder}` listening on UDP {options.udp}?"
        )
    if counts["overflowed"]:
        raise console.Failure(
            f"{counts['overflowed']} readings were pushed out of full queues before they were"
            " acknowledged: try a longer --interval, or less --loss"
        )
    return 0
