# SPDX-License-Identifier: Apache-2.0
"""Reads what the two samples printed, and checks it against what the sensor was fed."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal

from scripts.demo.readings_file import Reading
from scripts.emulators.sample_build import Failed

__all__ = ["Failed", "Outcome", "read_outcome"]

BANNER = re.compile(r"node \d+, boot \d+, (\w+)\b.*?the board's counter counts ([\w ]+)", re.S)
COST = re.compile(r"reading (\d+): (\w+) took (\d+) \w+, an estimated (\d+) uJ")
HANDSHAKE = re.compile(r"handshake: \w+ took (\d+) ")


@dataclass(frozen=True)
class Cost:
    count: int
    microjoules: int


@dataclass(frozen=True)
class Row:
    """One reading as the gateway printed it, and what it cost the node."""

    sequence: int
    reading: Reading
    json: str
    seal: Cost
    transmit: Cost


@dataclass(frozen=True)
class Outcome:
    set_name: str
    #: What the node's counter counts: "instructions" or "cycles".
    counted: str
    rows: list[Row]
    #: What the counter counted for the node's part of the handshake.
    handshake: int


def read_outcome(fed: list[Reading], node_log: str, gateway_log: str, lines: str) -> Outcome:
    """Raises Failed unless `lines` holds exactly the readings that were fed."""
    logs = f"--- node\n{node_log}--- gateway\n{gateway_log}--- readings\n{lines}"
    costs = {
        (int(sequence), operation): Cost(int(count), int(microjoules))
        for sequence, operation, count, microjoules in COST.findall(node_log)
    }
    try:
        rows = [_row(line, costs) for line in lines.splitlines()]
    except (ValueError, KeyError, TypeError) as error:
        raise Failed(f"the samples printed something unexpected ({error!r}):\n{logs}") from error

    banner = BANNER.search(node_log)
    if banner is None or len(rows) != len(fed):
        raise Failed(f"{len(rows)} of {len(fed)} readings reached the gateway:\n{logs}")
    for row, reading in zip(rows, fed, strict=True):
        if row.reading != reading:
            raise Failed(f"the sensor was fed {reading}, but the gateway printed {row.json}")
    return Outcome(banner[1], banner[2], rows, sum(map(int, HANDSHAKE.findall(node_log))))


def _row(line: str, costs: dict[tuple[int, str], Cost]) -> Row:
    records = json.loads(line, parse_float=Decimal, parse_int=Decimal)
    values = {record["n"]: record["v"] for record in records if "v" in record}
    sequence = int(values["seq"])
    reading = Reading(values["temperature"], values["humidity"])
    return Row(sequence, reading, line, costs[sequence, "seal"], costs[sequence, "transmit"])
