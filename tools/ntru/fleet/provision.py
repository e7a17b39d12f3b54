# SPDX-License-Identifier: Apache-2.0
"""A fleet as one raw file for each partition, which is what `./run provision` writes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ntru import keys, secretfiles
from ntru.fleet import enrolment, folder, gateway_files, node_files
from ntru.fleet.devices import Device
from ntru.keys import keystore
from ntru.native import core


@dataclass(frozen=True)
class Provisioned:
    """The files that were written. Those of the nodes are by node id."""

    gateway: Path
    nodes: dict[int, Path]
    seeds: dict[int, Path]
    #: Every file, those for sessions too.
    written: list[Path]


def provision(
    directory: Path | str,
    nodes: Sequence[int] = (1,),
    set_name: str = keys.DEFAULT_SET,
    force: bool = False,
    *,
    device_keys: bool = False,
    gateway_key: Path | None = None,
    emulated: bool = True,
) -> Provisioned:
    """Provision a new gateway and its nodes. Only with `force` does it replace files.

    With `device_keys`, each node is to make its own key. With `gateway_key`, a file that holds the
    public key of a gateway in service, only the nodes' files are written, for that key's set.
    Only `emulated` nodes get their seeds in files, since a file can be flashed twice.
    """
    if not 1 <= len(nodes) <= (most := core.lib.NTRU_PROVISION_NODES_MAX):
        raise ValueError(f"a gateway takes 1 to {most} nodes, not {len(nodes)}")
    commonest, count = Counter(nodes).most_common(1)[0]
    if count > 1:
        raise ValueError(f"node {commonest} is listed more than once")

    directory = Path(directory)
    if gateway_key is None and (directory / enrolment.FILE).exists():
        raise ValueError(f"{directory} has a gateway already: add to it with `ntru provision`")
    key = keystore.read_public_key(gateway_key) if gateway_key else keys.generate(set_name)
    partitions = [name for name, has in (("seed", emulated), ("keys", not device_keys)) if has]
    raw = {node: node_files.raw_paths(directory, node) for node in nodes}
    files: dict[str, bytes] = {}
    entries = []
    for node in nodes:
        entry, parts = folder.new_node(Device(node), key, partitions)
        entries.append(entry)
        if "keys" in parts:
            parts["keys"] = keystore.node_image(parts["keys"])
        files |= {raw[node][name].name: part for name, part in parts.items()}
        line = keystore.enrol_line(node, entry.secret, entry.public_key)
        files[node_files.enrol_path(directory, node).name] = line
    if gateway_key is None:
        images = dict(gateway_files.zephyr_images([key], entries))
        if device_keys:  # The nodes are enrolled later, so their number is no limit.
            images[node_files.ZEPHYR_SESSIONS] = keystore.gateway_image(key.blob, {})
        files = {name: image for name, image in sorted(images.items()) if image} | files

    secretfiles.write(directory, files, force)
    return Provisioned(
        directory / node_files.ZEPHYR_SEALED,
        {node: raw[node]["record"] for node in nodes},
        {node: raw[node]["seed"] for node in nodes if emulated},
        [directory / name for name in files],
    )
