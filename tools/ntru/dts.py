# SPDX-License-Identifier: Apache-2.0
"""Devicetrees, read by Zephyr's own dtlib, and where their partitions are."""

import tempfile
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from devicetree.dtlib import DT as DT
from devicetree.dtlib import DTError as DTError
from devicetree.dtlib import Node as Node

_TABLES = {"fixed-partitions", "fixed-subpartitions"}


class Place(NamedTuple):
    #: The flash, or other memory, that holds the partition.
    memory: Node
    offset: int
    size: int


def parse(text: str) -> DT:
    """A whole tree, with no macros in it. Raises ValueError, which names the line."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:  # dtlib reads only files.
        file.write(text)
        file.flush()
        try:
            return DT(file.name)
        except DTError as error:
            raise ValueError(str(error).replace(f"{file.name}:", "line ")) from None
        except RecursionError:
            raise ValueError("it is nested too deeply") from None


def compatibles(node: Node) -> set[str]:
    return set(node.props["compatible"].to_strings() if "compatible" in node.props else ())


def chosen(tree: DT, name: str) -> Node | None:
    choices = tree.root.nodes.get("chosen")
    return choices.props[name].to_path() if choices and name in choices.props else None


def _above(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def _cells(bus: Node | None, kind: str) -> int:
    """How many cells an address or a size has among the children of `bus`."""
    given = bus and bus.props.get(f"#{kind}-cells")
    return given.to_num() if given else {"address": 2, "size": 1}[kind]


def _rows(node: Node, name: str, *widths: int) -> list[list[int]]:
    """A property as a table, whose columns have so many cells."""
    data, step = node.props[name].value, 4 * sum(widths)
    if not step or len(data) % step:
        raise DTError(f"the {name} of {node.path} has the wrong number of cells")
    edges = [(4 * sum(widths[:at]), 4 * sum(widths[: at + 1])) for at in range(len(widths))]
    rows = (data[at : at + step] for at in range(0, len(data), step))
    return [[int.from_bytes(row[start:end], "big") for start, end in edges] for row in rows]


def reg(node: Node) -> tuple[int, int]:
    """Its first address on its own bus, and the size."""
    if "reg" not in node.props or not node.props["reg"].value:
        raise DTError(f"{node.path} has no reg")
    start, size = _rows(node, "reg", _cells(node.parent, "address"), _cells(node.parent, "size"))[0]
    return start, size


def _through(bus: Node, address: int) -> int | None:
    """A child's address as the parent of `bus` sees it, if one of its ranges says."""
    if "ranges" in bus.props:
        widths = _cells(bus, "address"), _cells(bus.parent, "address"), _cells(bus, "size")
        for inner, outer, size in _rows(bus, "ranges", *widths):
            if inner <= address < inner + size:
                return outer + address - inner
    return None


def address(memory: Node) -> int | None:
    """Where the CPU sees it. None for a chip on a serial bus, whose reg has no size."""
    start, size = reg(memory)
    for bus in takewhile(lambda bus: "ranges" in bus.props, _above(memory)):
        start = start if (outer := _through(bus, start)) is None else outer
    return start if size else None


def _is_partition(node: Node) -> bool:
    in_table = node.parent is not None and bool(compatibles(node.parent) & _TABLES)
    return in_table or "zephyr,mapped-partition" in compatibles(node)


def place(partition: Node) -> Place:
    """Of a fixed or a mapped partition, which may lie in another. Raises DTError."""
    offset, size = reg(partition)
    for node in _above(partition):
        outer = _through(node, offset)
        if "reg" in node.props and not _is_partition(node):
            return Place(node, offset if outer is None else outer - reg(node)[0], size)
        if outer is not None:
            offset = outer
        elif "reg" in node.props and "ranges" not in node.props:
            offset += reg(node)[0]
    raise DTError(f"{partition.path} is in no memory")
