# SPDX-License-Identifier: Apache-2.0
"""The folder of a simulated fleet: a gateway's folder, and what each node would have in flash."""

import base64
import json
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ntru import console, inputs, keys, secretfiles
from ntru.fleet import enrolment
from ntru.keys import keyfiles, keystore, records

NODES = "simulated-nodes.json"
#: Each node's boot number and counter, as struct ntru_fleet_flash, behind a marker with a version.
FLASH = "simulated-flash.bin"
FLASH_MARKER = b"NTRUSIM1"
FLASH_ENTRY_SIZE = 8
#: The same, for struct ntru_fleet_state. The first run makes it.
STATE = "simulated-state.bin"
STATE_MARKER = b"NTRUSTA1"

#: Above 20,000 nodes of the largest set.
_NODES_FILE_MAX = 200 * inputs.MB
_HEADER = {"format": "ntru-simulated-nodes", "version": 1}


class Node(NamedTuple):
    #: Its provisioning record.
    record: bytes
    #: Its private key; empty in sealed mode.
    key: bytes


def create(folder: Path, ids: range, sets: Sequence[str], sealed: int = 0) -> None:
    """The nodes take turns among `sets`, and the last `sealed` of them use sealed mode."""
    own = {name: keys.generate(name) for name in dict.fromkeys(map(str.lower, sets))}
    secretfiles.clear_abandoned(folder)
    if folder.is_dir() and any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty, and holds no simulated fleet: choose another")
    public = [(name, key.public().blob) for name, key in own.items()]
    enrolled, nodes = [], []
    with console.progress("making keys", len(ids), "nodes") as advance:
        for place, node in enumerate(ids):
            name, gateway = public[place % len(public)]
            secret = secrets.token_bytes(records.SECRET_SIZE)
            key = keys.generate(name) if place < len(ids) - sealed else None
            blob = key.export() if key else None
            enrolled.append(enrolment.Enrolment(node, f"sim-{node}", secret, blob))
            flash = Node(keystore.node_record(node, secret, gateway), key.blob if key else b"")
            nodes.append([base64.b64encode(part).decode() for part in flash])
            advance(1)
    files = {f"gateway-{name}.key": keyfiles.encode(key, "pem") for name, key in own.items()}
    files[enrolment.FILE] = enrolment.dump(enrolled)
    files[FLASH] = FLASH_MARKER + bytes(FLASH_ENTRY_SIZE * len(ids))
    files[NODES] = json.dumps({**_HEADER, "nodes": nodes}).encode()
    secretfiles.write(folder, files)


def read(folder: Path) -> list[Node]:
    path = folder / NODES
    data = inputs.read(path, _NODES_FILE_MAX)
    try:
        fields = json.loads(data)
        listed = fields.pop("nodes")
        if fields == _HEADER and listed:
            return [Node(*map(base64.b64decode, each)) for each in listed]
    except (ValueError, TypeError, KeyError, AttributeError):
        pass
    raise ValueError(f"{path} is damaged, or of another version: make a new fleet")
