# SPDX-License-Identifier: Apache-2.0
"""What a fleet remembers of its nodes' firmware: the addresses and the set of each."""

import json
from contextlib import suppress
from pathlib import Path

from ntru import inputs
from ntru.fleet import images, node_files
from ntru.fleet.images import Partition, Target

FILE = "firmware.json"

_HEADER = {"format": "ntru-firmware", "version": 1}
_SIZE_MAX = 32 * inputs.MB


def distinct(targets: dict[int, Target]) -> list[Target]:
    """A large fleet shares a few objects."""
    return list({id(target): target for target in targets.values()}.values())


def dump(targets: dict[int, Target]) -> bytes:
    groups: dict[str, list[int]] = {}
    texts = {id(target): json.dumps(target._asdict()) for target in distinct(targets)}
    for node, target in targets.items():
        groups.setdefault(texts[id(target)], []).append(node)
    listed = [{**json.loads(target), "nodes": nodes} for target, nodes in groups.items()]
    return json.dumps({**_HEADER, "firmware": listed}).encode() + b"\n"


def _target(
    name: str, set_name: str | None, partitions: dict[str, list[int]], simulated: int
) -> Target:
    places = {part: Partition(*map(int, place)) for part, place in partitions.items()}
    if not {"record"} <= places.keys() <= images.LABELS.keys():
        raise ValueError
    return Target(places, set_name and str(set_name), str(name), int(simulated))


def _from_images(directory: Path) -> dict[int, Target]:
    """For a folder without the file: the images that wait there may show a board's addresses."""
    boards = {
        frozenset((part, place.address) for part, place in board.partitions.items()): board
        for board in images.BOARDS.values()
    }
    found = {}
    for path in directory.glob("nodes/node-*.hex"):
        with suppress(ValueError):
            node = int(path.stem.removeprefix("node-"))
            addresses = frozenset(node_files.read(directory, node).addresses.items())
            if addresses not in boards:
                return {}
            found[node] = boards[addresses]
    return found


def read(directory: Path) -> dict[int, Target]:
    """By node. Those that were provisioned over a serial port are not in it."""
    if not (path := directory / FILE).exists():
        return _from_images(directory)
    data = inputs.read(path, _SIZE_MAX)
    targets: dict[int, Target] = {}
    with suppress(ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        fields = json.loads(data)
        for each in fields.pop("firmware"):
            target = _target(each["name"], each["set_name"], each["partitions"], each["simulated"])
            targets |= dict.fromkeys(map(int, each["nodes"]), target)
        if fields == _HEADER:
            return targets
    raise ValueError(
        f"{path} is damaged, or of a later version. Upgrade ntru; or delete the file, and give "
        "--board or --build"
    )
