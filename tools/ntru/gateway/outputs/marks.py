# SPDX-License-Identifier: Apache-2.0
"""What a store remembers of its outputs, those that are not in this run included."""

import json

from ntru.gateway.store import Mark, Store


def of_outputs(store: Store) -> dict[str, Mark]:
    rows = store.execute("SELECT name, reading, place FROM marks WHERE reading IS NOT NULL")
    return {name: Mark(reading, json.loads(place)) for name, reading, place in rows}


def forget(store: Store, name: str) -> None:
    store.execute("DELETE FROM marks WHERE name = ?", (name,))


def rename(store: Store, name: str, new: str) -> None:
    """Unless there is a mark of the new name."""
    store.execute("UPDATE OR IGNORE marks SET name = ? WHERE name = ?", (new, name))


def held(mark: Mark) -> dict[int, int]:
    """The nodes that the output has passed over, each with the first reading that it lacks."""
    return dict(mark.place.get("held", ())) if isinstance(mark.place, dict) else {}


def of_node(store: Store, node: int, first: int, last: int, limit: int) -> list[int]:
    """The ids of a node's readings in that range."""
    # With the +, SQLite walks the range, and does not sort all that the node has ever sent.
    query = "SELECT id FROM readings WHERE +node = ? AND id BETWEEN ? AND ? ORDER BY id LIMIT ?"
    return [row[0] for row in store.execute(query, (node, first, last, limit))]


def oldest(store: Store) -> int:
    """The id of the first reading, or 0."""
    return int(store.execute("SELECT min(id) FROM readings").fetchone()[0] or 0)


def lacking(store: Store, mark: Mark) -> int:
    """How many readings wait for the output."""
    query = "SELECT count(*) FROM readings WHERE id > ?"
    count = int(store.execute(query, (mark.reading,)).fetchone()[0])
    query = "SELECT count(*) FROM readings WHERE node = ? AND id BETWEEN ? AND ?"
    for node, first in held(mark).items():
        count += store.execute(query, (node, first, mark.reading)).fetchone()[0]
    return count
