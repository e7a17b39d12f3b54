# SPDX-License-Identifier: Apache-2.0
"""List a gateway's nodes, those that need attention first.

It reads the store and changes nothing, whether or not the gateway runs.

example:
  ntru status fleet
  ntru status fleet --show late --json
"""

import argparse
import sqlite3
from datetime import timedelta
from pathlib import Path
from typing import Any

from ntru import console
from ntru.gateway.attention import ORDERS, STATES, Survey
from ntru.gateway.folder import STORE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="the gateway's; or the file of a store")
    add("--show", choices=STATES, default="", help="only the nodes in this state")
    add("--sort", choices=ORDERS, default="attention", help="default: %(default)s")


def _cells(node: dict[str, Any], now: float) -> dict[str, str]:
    seen = node["last_seen"]
    states = ", ".join(node["states"]).replace("_", " ")
    return {
        "node": str(node["id"]),
        "state": states or "never heard",
        "silent for": "" if seen is None else str(timedelta(seconds=max(0, round(now - seen)))),
        "readings": f"{node['readings']:,}",
        "lost": f"{node['lost']:,}",
        "version": node["firmware"]["version"] if node["firmware"] else "",
        "commands": str(node["waiting"] or ""),
        "key": node["key_id"] or "",
        "name": node["name"].replace("\n", "\\n"),
    }


def _table(rows: list[dict[str, str]]) -> list[str]:
    """Names come last, so that their width does not matter."""
    rows = [{title: title.upper() for title in rows[0]}, *rows]
    widths = [max(len(row[title]) for row in rows) for title in rows[0]]
    return ["  ".join(map(str.ljust, row.values(), widths)).rstrip() for row in rows]


def _report(survey: Survey, show: str, sort: str) -> None:
    with console.progress("checked", survey.counts()["unchecked"], "nodes") as advance:
        while count := survey.learn(anew=False):
            advance(count)
    nodes = []
    for node in filter(None, map(survey.node, survey.chosen(show, sort))):
        states = survey.states(node.id)
        is_online = node.last_seen is not None and not {"late", "revoked", "removed"} & {*states}
        states = ["online"] * is_online + states
        nodes.append({**node._asdict(), "states": states, **survey.control(node.id)})
    counts = survey.counts()
    del counts["unchecked"]
    shown = [state for state in ("online", *STATES) if counts[state]]
    summary = [f"{counts[it]:,} {it.replace('_', ' ')}" for it in ("nodes", *shown)]
    lines = _table([_cells(node, survey.now) for node in nodes]) if nodes else []
    console.result({"counts": counts, "nodes": nodes}, "\n".join([*lines, ", ".join(summary)]))


def run(options: argparse.Namespace) -> None:
    path = options.folder / STORE if options.folder.is_dir() else options.folder
    if not path.exists():
        raise console.Failure(
            f"there is no store {path}. `ntru gateway` makes it when it first runs"
        )
    try:
        with Survey(path) as survey:
            _report(survey, options.show, options.sort)
    except sqlite3.Error as error:
        raise console.Failure(f"{path}: {error}") from None
