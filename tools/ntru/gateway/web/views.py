# SPDX-License-Identifier: Apache-2.0
"""What the page asks for, as data that JSON can carry."""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ntru.gateway import address
from ntru.gateway.reader import Node, Reader
from ntru.gateway.web import battery, series
from ntru.gateway.web.attention import STATES, Survey
from ntru.gateway.web.battery import Battery

PAGE = 20
#: Readings behind a row of the table, and behind a node's charts.
ROW_READINGS, CHART_READINGS = 64, 500

#: Each puts first what is worst. "attention" goes by STATES, and ties go by id.
_ORDERS: dict[str, Callable[[Node], Any]] = {
    "id": lambda node: node.id,
    "name": lambda node: (not node.name, node.name.casefold()),
    "silence": lambda node: node.last_seen or 0,
    "lost": lambda node: -node.lost,
    "rejects": lambda node: -node.rejects,
}


class Query(NamedTuple):
    search: str = ""
    #: One of STATES, or empty for all nodes that are on the list.
    show: str = ""
    sort: str = "attention"
    page: int = 0
    node: int | None = None

    @classmethod
    def parse(cls, given: dict[str, str]) -> "Query":
        """Raises ValueError."""
        query = cls(
            given.get("search", ""),
            given.get("show", ""),
            given.get("sort", "attention"),
            int(given.get("page", 0)),
            int(given["node"]) if "node" in given else None,
        )
        if query.node is not None and not 0 <= query.node <= 0xFFFFFFFF:
            raise ValueError("a node's id has 32 bits")
        if query.show not in ("", *STATES):
            raise ValueError(f"show is one of {', '.join(STATES)}")
        if query.sort not in ("attention", *_ORDERS):
            raise ValueError(f"sort is one of attention, {', '.join(_ORDERS)}")
        return query


def _sources(given: dict[str, Any]) -> list[str]:
    """Where the gateway or the bridge takes its readings from."""
    if "source" in given:
        return ["standard input" if given["source"] == "-" else str(given["source"])]
    if "udp" not in given:
        return []
    default = [] if given["serial"] else [address.Address(address.LOOPBACK, address.UDP_PORT)]
    udp = [
        f"UDP {each}" if each.port else "the UDP port that it printed at its start"
        for each in given["udp"] or default
    ]
    return [*udp, *given["serial"]]


class View:
    """For one thread at a time."""

    def __init__(self, options: argparse.Namespace | None) -> None:
        given = vars(options) if options else {}
        self._battery = Battery(**{name: given[name] for name in Battery._fields if name in given})
        self._sources = _sources(given)
        self._survey = Survey()

    def state(self, reader: Reader, query: Query) -> dict[str, Any]:
        """One page of the fleet, and one node in full: the chosen one, or else the page's first."""
        now, survey = time.time(), self._survey
        survey.update(reader, now)
        matches = self._matches(reader, query)
        pages = max(1, -(-len(matches) // PAGE))
        page = max(0, min(query.page, pages - 1))
        rows = [node.id for node in matches[page * PAGE : (page + 1) * PAGE]]
        chosen = rows[:1] if query.node is None else [query.node]
        counts = Counter(state for states in survey.states.values() for state in states)
        return {
            "now": now,
            "sources": self._sources,
            "totals": reader.totals() | {"nodes": len(survey.nodes) - counts["removed"]},
            "rejects_in_rows": sum(node.rejects for node in survey.nodes if node.listed),
            "attention": {state: counts[state] for state in STATES},
            "unchecked": survey.unchecked,
            "battery": self._battery._asdict(),
            "matches": len(matches),
            "page": page,
            "pages": pages,
            "nodes": self._summaries(reader, rows, ROW_READINGS, now),
            "chosen": next(iter(self._summaries(reader, chosen, CHART_READINGS, now)), None),
        }

    def _matches(self, reader: Reader, query: Query) -> list[Node]:
        states = self._survey.states

        def urgency(node: Node) -> int:
            return STATES.index(states[node.id][0]) if node.id in states else len(STATES)

        nodes = reader.nodes(search=query.search) if query.search else self._survey.nodes
        if query.show:
            nodes = [node for node in nodes if query.show in states.get(node.id, ())]
        else:
            nodes = [node for node in nodes if node.listed]
        return sorted(nodes, key=_ORDERS.get(query.sort, urgency))

    def _summaries(
        self, reader: Reader, ids: Sequence[int], readings: int, now: float
    ) -> list[dict[str, Any]]:
        summaries = []
        for node in filter(None, map(reader.node, ids)):
            history = reader.history(node.id, readings)
            projection = battery.project(history[-ROW_READINGS:], self._battery)
            latest = {name: value for each in history for name, value in each.values.items()}
            summaries.append(
                {
                    **node._asdict(),
                    "states": self._survey.judge(node, history, now),
                    "series": series.of(history),
                    "unread": sum(
                        each.payload is not None or bool(each.original) for each in history
                    ),
                    "interval": projection.interval,
                    "operations": [operation._asdict() for operation in projection.operations],
                    "days": projection.days,
                    **{name: str(latest[name]) for name in series.BOOKKEEPING if name in latest},
                }
            )
        return summaries
