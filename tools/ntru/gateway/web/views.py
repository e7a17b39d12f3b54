# SPDX-License-Identifier: Apache-2.0
"""What the page asks for, as data that JSON can carry."""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

from ntru.gateway import address, battery
from ntru.gateway.attention import ORDERS, STATES, Survey
from ntru.gateway.battery import Battery
from ntru.gateway.web import series

PAGE = 20
#: Readings behind a row of the table, and behind a node's charts.
ROW_READINGS, CHART_READINGS = 64, 500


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
        if query.sort not in ORDERS:
            raise ValueError(f"sort is one of {', '.join(ORDERS)}")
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
    def __init__(self, options: argparse.Namespace | None) -> None:
        given = vars(options) if options else {}
        self._battery = Battery(**{name: given[name] for name in Battery._fields if name in given})
        self._sources = _sources(given)

    def state(self, survey: Survey, query: Query) -> dict[str, Any]:
        """One page of the fleet, and one node in full: the chosen one, or else the page's first."""
        survey.update()
        matches = survey.matches(query.show, query.search)
        pages = max(1, -(-matches // PAGE))
        page = max(0, min(query.page, pages - 1))
        rows = survey.chosen(query.show, query.sort, query.search, page * PAGE, PAGE)
        chosen = rows[:1] if query.node is None else [query.node]
        nodes, counts = self._summaries(survey, rows, ROW_READINGS), survey.counts()
        (in_rows,) = survey.ask("SELECT total(rejects) FROM nodes WHERE listed").fetchone()
        return {
            "now": survey.now,
            "sources": self._sources,
            "totals": survey.totals() | {"nodes": counts["nodes"]},
            "rejects_in_rows": int(in_rows),
            "attention": {state: counts[state] for state in STATES},
            "unchecked": counts["unchecked"],
            "battery": self._battery._asdict(),
            **survey.overview(),
            "matches": matches,
            "page": page,
            "pages": pages,
            "nodes": nodes,
            "chosen": next(iter(self._summaries(survey, chosen, CHART_READINGS)), None),
        }

    def _summaries(self, survey: Survey, ids: Sequence[int], readings: int) -> list[dict[str, Any]]:
        summaries = []
        for node in filter(None, map(survey.node, ids)):
            history = survey.history(node.id, readings)
            survey.judge(node.id, node.readings, history)
            projection = battery.project(history[-ROW_READINGS:], self._battery)
            latest = {name: value for each in history for name, value in each.values.items()}
            summaries.append(
                {
                    **node._asdict(),
                    "states": survey.states(node.id),
                    **survey.control(node.id),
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
