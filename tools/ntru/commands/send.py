# SPDX-License-Identifier: Apache-2.0
"""Queue a command for one node or many.

It waits in the gateway's store, whether or not the gateway is running, and goes out when its node
is next heard. A node carries its commands out in order, and each once. With --wait, the exit code
is 1 unless every node has done it.

example:
  ntru send fleet --node 7 --set interval=60 --wait
  ntru send fleet --all --set valve=true mode=eco --expires 3600
  ntru send bridge.db --node 10-19 pump-room --hex 010000003c
  ntru send fleet --list
"""

import argparse
import json
import math
import re
import secrets
import sqlite3
import time
from collections import Counter
from typing import Any

from ntru import arguments, console
from ntru.gateway.control import commands, content, outside, queries

_POLL_SECONDS = 0.2
#: How many ended commands --list shows.
_HISTORY = 20
_JSON = re.compile(r'true|false|".*"|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?', re.DOTALL)


def _setting(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    try:
        if equals:
            return name, json.loads(value) if _JSON.fullmatch(value) else value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    outside.add_store(parser)
    outside.add_nodes(parser, required=False)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add(
        "--set",
        type=_setting,
        nargs="+",
        action="extend",
        metavar="NAME=VALUE",
        help='a number, true, false or text; "60" in double quotes is text',
    )
    add("--hex", metavar="DIGITS", help="bytes, for a handler of your own format")
    add("--list", action="store_true", help="show those that wait, and the last that have ended")
    add("--cancel", action="store_true", help="those that are not sent yet, or that of --id")
    add = parser.add_argument
    add("--id", help="a node that has had a command of this id does not get it again")
    seconds = arguments.within(float, 0.001, commands.SECONDS_MAX)
    add("--expires", type=seconds, metavar="SECONDS", help="do not send it later (default: never)")
    add(
        "--wait",
        type=seconds,
        nargs="?",
        const=math.inf,
        metavar="SECONDS",
        help="for the results, and at most so long",
    )


def _show(command: queries.Command) -> None:
    facts = {"node": command.node, "id": command.name, **json.loads(command.content)}
    facts |= {"status": command.state} | ({"error": command.error} if command.error else {})
    outcome = f"{command.state}: {command.error}" if command.error else command.state
    console.result(facts, f"node {command.node}: {command.name} {command.content} {outcome}")


def _list(db: sqlite3.Connection, nodes: list[int], name: str | None) -> None:
    wanted = """node IN (SELECT value FROM json_each(?1)) AND coalesce(name = ?2, 1)"""
    query = f"""{queries.COMMANDS} WHERE {wanted} AND (finished IS NULL OR ?2 IS NOT NULL
        OR id IN (SELECT id FROM commands WHERE {wanted} ORDER BY finished DESC LIMIT ?3))
        ORDER BY id"""
    for row in db.execute(query, (json.dumps(nodes), name, _HISTORY)).fetchall():
        _show(queries.Command(*row))


def _content(options: argparse.Namespace) -> dict[str, Any]:
    says = {"hex": options.hex} if options.set is None else {"set": dict(options.set)}
    try:
        if options.set is not None and len(says["set"]) < len(options.set):
            raise ValueError("--set has a name twice")
        content.encode(says)
    except ValueError as error:
        raise console.UsageError(str(error)) from None
    return says


def _wait(db: sqlite3.Connection, nodes: list[int], name: str, seconds: float) -> None:
    deadline, waiting, ended = time.monotonic() + seconds, nodes, Counter[str]()
    query = f"""{queries.COMMANDS} WHERE node IN (SELECT value FROM json_each(?))
        AND name = ? AND finished IS NOT NULL"""
    while waiting and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        rows = db.execute(query, (json.dumps(waiting), name)).fetchall()
        finished = [queries.Command(*row) for row in rows]
        for command in finished:
            _show(command)
            ended[command.state] += 1
        waiting = sorted(set(waiting) - {command.node for command in finished})
    if ended["done"] < len(nodes):
        rest = f"; it still waits for {len(waiting)}" if waiting else ""
        raise console.Failure(f"{ended['done']} of {len(nodes)} nodes have done it{rest}")


def _send(db: sqlite3.Connection, options: argparse.Namespace, says: dict[str, Any]) -> None:
    name = secrets.token_hex(4) if options.id is None else options.id
    with outside.transaction(db):
        nodes = outside.chosen(db, options.node)
        if options.all:
            nodes = [node for node in nodes if commands.why_unreachable(db, node) is None]
        if not nodes:
            raise console.Failure("this gateway knows no node that takes commands")
        new = sum(commands.add(db, node, name, says, options.expires, "send") for node in nodes)
    repeats = f"; {len(nodes) - new} have had it before" if new < len(nodes) else ""
    console.result(
        {"event": "queued", "id": name, "nodes": new},
        f"command {name} waits for {new} node{'s' * (new != 1)}{repeats}",
    )
    if options.wait is not None:
        _wait(db, nodes, name, options.wait)


def run(options: argparse.Namespace) -> None:
    if not (options.node or options.all or options.list):
        raise console.UsageError("give --node or --all")
    says = None if options.list or options.cancel else _content(options)
    with outside.opened(options.store) as db:
        if says is not None:
            _send(db, options, says)
        elif options.list:
            _list(db, outside.chosen(db, options.node), options.id)
        else:
            with outside.transaction(db):
                nodes = outside.chosen(db, options.node)
                count = sum(commands.cancel(db, node, options.id) for node in nodes)
            console.result({"event": "cancelled", "commands": count}, f"cancelled {count}")
