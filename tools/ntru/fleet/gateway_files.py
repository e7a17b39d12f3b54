# SPDX-License-Identifier: Apache-2.0
"""The files of a fleet's folder that only repeat its keys and its list, and so must follow them."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ntru import inputs, keys, secretfiles
from ntru.fleet.enrolment import Enrolment
from ntru.fleet.node_files import ZEPHYR_SEALED, ZEPHYR_SESSIONS
from ntru.keys import keyfiles, keystore, records
from ntru.native import core

#: By name. None is for a file that must not exist.
Files = Mapping[str, bytes | None]


def zephyr_images(own: Sequence[keys.Key], nodes: Iterable[Enrolment]) -> Files:
    """There are none while the gateway has several keys, or for more nodes than fit."""
    made: dict[str, bytes | None] = {ZEPHYR_SESSIONS: None, ZEPHYR_SEALED: None}
    if len(own) != 1:
        return made
    most = max(keystore.GATEWAY_NODES, core.lib.NTRU_PROVISION_NODES_MAX)
    active = list(itertools.islice((each for each in nodes if not each.revoked), most + 1))
    if len(active) <= keystore.GATEWAY_NODES:
        known = {n.node: (n.secret, n.public_key) for n in active if n.public_key}
        made[ZEPHYR_SESSIONS] = keystore.gateway_image(own[0].blob, known)
    if 1 <= len(active) <= core.lib.NTRU_PROVISION_NODES_MAX:
        made[ZEPHYR_SEALED] = records.gateway(own[0].blob, {n.node: n.secret for n in active})
    return made


def public_keys(directory: Path, own: Sequence[keys.Key]) -> Files:
    """Those that are there and out of date. Each is to hold the newest key of its set."""
    newest = {key.set.name: key for key in reversed(own)}
    made: dict[str, bytes | None] = {}
    for name in ("gateway.pub", *(f"gateway-{each}.pub" for each in keys.sets())):
        with suppress(OSError, ValueError):
            held = keyfiles.read(directory / name)
            key = newest.get(held.set.name, own[0] if name == "gateway.pub" else None)
            if key is None or key.fingerprint != held.fingerprint:
                made[name] = keyfiles.encode(key.public(), "pem") if key else None
    return made


def publish(directory: Path, batch: secretfiles.Batch, files: Files) -> None:
    """Together with whatever `batch` holds already. Hold the directory's lock."""
    for name, content in files.items():
        if content is not None:
            mode = secretfiles.PUBLIC if name.endswith(".pub") else secretfiles.PRIVATE
            batch.add(directory / name, content, True, mode)
    batch.publish()
    for name, content in files.items():
        if content is None:
            (directory / name).unlink(missing_ok=True)


def outdated(directory: Path, own: Sequence[keys.Key], nodes: Iterable[Enrolment]) -> Files:
    """What to publish so that no file holds a key or a node that the folder has dropped."""
    stale = dict(public_keys(directory, own))
    there = [name for name in (ZEPHYR_SESSIONS, ZEPHYR_SEALED) if (directory / name).exists()]
    images = zephyr_images(own, nodes) if there else {}
    stale |= {name: images[name] for name in there if inputs.read(directory / name) != images[name]}
    return stale
