# SPDX-License-Identifier: Apache-2.0
"""A device's records, from a folder of `ntru provision` or of `./run provision`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ntru import inputs
from ntru.fleet import images
from ntru.keys import records

#: For a gateway that runs the Zephyr sample.
ZEPHYR_SESSIONS, ZEPHYR_SEALED = "gateway.keys.bin", "gateway.bin"

#: By the names of images.LABELS: the end of a raw file's name, and how the record in it starts.
_RAW = {"record": ".bin", "seed": ".seed.bin", "keys": ".key.bin"}
_STARTS = {b"NTRP\1\1": "record", b"NTRP\1\2": "seed", b"NTRP\1\4": "keys"}
_IMAGE_START = records.MAGIC + bytes((1, records.IMAGE))


class NodeFiles(NamedTuple):
    #: By the names of images.LABELS. A seed that lay in a file is never among them.
    parts: dict[str, bytes]
    #: Where each is to go, if the files say.
    addresses: dict[str, int]
    #: Every file that holds one, or a seed.
    paths: list[Path]


def image_path(directory: Path, node: int) -> Path:
    return directory / "nodes" / f"node-{node}.hex"


def flash_path(directory: Path, node: int) -> Path:
    """The whole flash of a node on native_sim."""
    return image_path(directory, node).with_suffix(".flash")


def enrol_path(directory: Path, node: int) -> Path:
    return directory / f"node-{node}.enrol.txt"


def raw_paths(directory: Path, node: int) -> dict[str, Path]:
    return {name: directory / f"node-{node}{end}" for name, end in _RAW.items()}


def _records(text: bytes) -> Iterator[tuple[int, bytes]]:
    for address, content in images.segments(text):
        if content.startswith(_IMAGE_START):
            records.describe(content)
            yield from ((address, record) for record in records.unbundled(content))
        else:
            yield address, content


def _from_image(path: Path) -> NodeFiles:
    found, text = NodeFiles({}, {}, [path]), inputs.read(path)
    try:
        for address, content in _records(text):
            if not (name := _STARTS.get(content[:6])):
                raise ValueError(f"there is no node's record at 0x{address:08X}")
            found.addresses[name] = address
            if name != "seed":
                found.parts[name] = content
        if "record" not in found.parts:
            raise ValueError("it is cut short")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return found


def _has_public_key(enrolment: Path) -> bool:
    """The line of a node that is to make its own key ends with its secret."""
    return enrolment.exists() and not re.search(rb" [0-9a-fA-F]{64}\s*$", inputs.read(enrolment))


def read(directory: Path, node: int) -> NodeFiles:
    """Raises OSError or ValueError."""
    if (image := image_path(directory, node)).exists():
        return _from_image(image)
    raw = raw_paths(directory, node)
    if not raw["record"].exists():
        raise ValueError(
            f"{directory} has no nodes/{image.name} and no {raw['record'].name}. A node's files "
            "are flashed once: for an erased chip, `ntru provision --renew` makes new ones"
        )
    parts = {"record": inputs.read(raw["record"])}
    if raw["keys"].exists() or _has_public_key(enrol_path(directory, node)):
        parts["keys"] = inputs.read(raw["keys"])
    return NodeFiles(parts, {}, [path for path in raw.values() if path.exists()])
