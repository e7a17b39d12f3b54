# SPDX-License-Identifier: Apache-2.0
"""A fleet's folder: the gateway's keys, its enrolment list, and an image for each node."""

import os
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ntru import inputs, keys, secretfiles
from ntru.fleet import enrolment, firmwares, gateway_files, images, node_files
from ntru.fleet.devices import Device
from ntru.fleet.enrolment import Enrolment, key_files
from ntru.fleet.images import Target
from ntru.fleet.node_files import ZEPHYR_SEALED, ZEPHYR_SESSIONS
from ntru.keys import keyfiles, keystore, records
from ntru.simulate.fleet_files import NODES as SIMULATED

KEY_FILE = "gateway.key"


def new_node(
    device: Device, gateway: keys.Key, partitions: Collection[str]
) -> tuple[Enrolment, dict[str, bytes]]:
    """Fresh secrets: what the gateway is to know, and a record for each partition."""
    secret, public_key = secrets.token_bytes(records.SECRET_SIZE), None
    parts = {"record": keystore.node_record(device.node, secret, gateway.public().blob)}
    if "seed" in partitions:
        parts["seed"] = records.seed(secrets.token_bytes(records.SECRET_SIZE))
    if "keys" in partitions:
        key = keys.generate(gateway.set.name)
        public_key = key.public().blob
        parts["keys"] = keystore.node_key_record(device.node, key.blob)
    return Enrolment(device.node, device.name, secret, public_key), parts


def is_raw(directory: Path) -> bool:
    """Whether it is a folder of `./run provision`, whose only keys are in the gateway's images."""
    listed = directory / enrolment.FILE
    has_list = listed.exists() or enrolment.copy_of(listed).exists()
    return not has_list and (directory / ZEPHYR_SEALED).exists()


def read_raw(directory: Path) -> tuple[keys.Key, list[Enrolment]]:
    path = directory / ZEPHYR_SEALED
    data = inputs.read(path)
    try:
        key, enrolled = records.read_gateway(data)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    known = {}
    if (store := directory / ZEPHYR_SESSIONS).exists():
        known = keystore.read_gateway_image(inputs.read(store))
    nodes = []
    for node, secret in enrolled.items():
        if (line := node_files.enrol_path(directory, node)).exists():
            known |= keystore.read_enrol_line(inputs.read(line))
        nodes.append(Enrolment(node, "", secret, known.get(secret)))
    return key, nodes


class Fleet:
    """Change `nodes`, add images, and then save(). Until then no file changes."""

    def __init__(self, directory: Path, batch: secretfiles.Batch) -> None:
        self.directory, self._batch = directory, batch
        self.list = directory / enrolment.FILE
        self._keys = [keyfiles.read_private(path) for path in key_files(directory)]
        listed: list[Enrolment] = []
        if self.list.exists():
            listed = enrolment.mended(self.list).whole()
        elif is_raw(directory):
            key, listed = read_raw(directory)
            if key.fingerprint not in [each.fingerprint for each in self._keys]:
                self._add_key(key)
        elif (directory / ZEPHYR_SEALED).exists():
            copy = enrolment.copy_of(self.list)
            raise ValueError(f"{self.list} is missing. {copy.name} is its last whole state")
        self.nodes = {each.node: each for each in listed}
        self.targets = firmwares.read(directory)
        self._spent: list[Path] = []

    def _add_key(self, key: keys.Key) -> None:
        path = self.directory / (f"gateway-{key.set.name}.key" if self._keys else KEY_FILE)
        self._batch.add(path, keyfiles.encode(key, "pem"))
        public = keyfiles.encode(key.public(), "pem")
        self._batch.add(path.with_suffix(".pub"), public, True, secretfiles.PUBLIC)
        self._keys.append(key)

    def own_key(self, set_name: str | None) -> keys.Key:
        """The gateway's newest key of this set, which is made if there is none."""
        wanted = set_name and keys.set_called(set_name).name
        if not wanted and len(held := sorted({key.set.name for key in self._keys})) > 1:
            raise ValueError(f"{self.directory} has keys of {' and '.join(held)}: give --set")
        for key in self._keys:
            if wanted in (None, key.set.name):
                return key
        if self.nodes and not self._keys:
            raise ValueError(
                f"{self.directory} lists nodes but has no {KEY_FILE}. Put it back, or name "
                "their gateway with --gateway-key or --gateway-serial"
            )
        self._add_key(keys.generate(wanted or keys.DEFAULT_SET))
        return self._keys[-1]

    def _like(self, node: int) -> list[Target]:
        return [self.targets[node]] if node in self.targets else list(self.targets.values())

    def set_for(self, node: int) -> str | None:
        """The set that this node had, or else the one that all others have."""
        public_key = self.nodes[node].public_key if node in self.nodes else None
        if its_set := public_key and keys.set_of_public(public_key):
            return its_set.name
        names = {target.set_name for target in self._like(node)}
        return names.pop() if len(names) == 1 else None

    def target_for(self, node: int, set_name: str) -> Target:
        """The firmware that this node had, or else the one that all others of the set have."""
        like = self._like(node)
        like = [target for target in like if target.set_name == set_name] or like
        distinct = {frozenset(target.partitions.items()): target for target in like}
        if len(distinct) == 1:
            return like[-1]
        if distinct:
            problem = f"has nodes of {' and of '.join(each.name for each in distinct.values())}"
        elif self.nodes and not (self.directory / SIMULATED).exists():
            problem = "does not say which firmware its nodes run"
        else:
            return images.BOARDS[images.DEFAULT_BOARD]
        raise ValueError(f"{self.directory} {problem}: give --board or --build")

    def drop_files(self, node: int) -> None:
        """The node's secrets have ended, so save() deletes the files that hold them."""
        self._spent += [node_files.image_path(self.directory, node)]
        self._spent += [node_files.flash_path(self.directory, node)]
        self._spent += [node_files.enrol_path(self.directory, node)]
        self._spent += node_files.raw_paths(self.directory, node).values()

    def add_node(self, device: Device, gateway: keys.Key, target: Target) -> Path:
        """Returns its image, which holds no seed, since a file can be flashed twice.

        That may replace the image of an enrolled node, but no file that the list does not explain.
        """
        entry, parts = new_node(device, gateway, target.partitions.keys() - {"seed"})
        images.check_room(target, parts)
        if target.simulated:
            path = node_files.flash_path(self.directory, device.node)
            image = images.to_flash_file(target, parts)
        else:
            path = node_files.image_path(self.directory, device.node)
            image = images.to_hex(target, images.all_padded(parts))
        secretfiles.make_directory(path.parent)
        self._batch.add(path, image, force=device.node in self.nodes)
        if path in self._spent:
            self._spent.remove(path)
        self.nodes[device.node] = entry
        self.targets[device.node] = target._replace(set_name=gateway.set.name)
        return path

    def save(self) -> list[Path]:
        """Returns the gateway's files. A Zephyr image that the fleet has outgrown is removed."""
        listed = enrolment.dump(self.nodes.values())
        made: dict[str, bytes | None] = {enrolment.FILE: listed}
        kept = {enrolment.copy_of(self.list).name: listed}
        if self.targets:
            kept[firmwares.FILE] = firmwares.dump(self.targets)
        if self._keys:
            made |= gateway_files.zephyr_images(self._keys, self.nodes.values())
        public = gateway_files.public_keys(self.directory, self._keys) if self._keys else {}
        gateway_files.publish(self.directory, self._batch, {**kept, **made, **public})
        for path in self._spent:
            path.unlink(missing_ok=True)
        return [self.directory / name for name, content in made.items() if content]


@contextmanager
def opened(directory: Path) -> Iterator[Fleet]:
    secretfiles.make_directory(directory)
    with secretfiles.locked(directory), secretfiles.batch(directory) as batch:
        yield Fleet(directory, batch)


def follow_keys(directory: Path) -> None:
    """After a key file has come or gone: bring the files that repeat the keys up to date."""
    with secretfiles.locked(directory), secretfiles.batch(directory) as batch:
        own = [keyfiles.read_private(path) for path in key_files(directory)]
        nodes = enrolment.mended(directory / enrolment.FILE).whole()
        gateway_files.publish(directory, batch, gateway_files.outdated(directory, own, nodes))


@contextmanager
def claimed(directory: Path, node: int) -> Iterator[node_files.NodeFiles]:
    """A node's files, for one flashing: no other run gets them, and success deletes them."""
    first = node_files.read(directory, node).paths[0]
    with first.open("rb") as held:
        if not secretfiles.try_lock(held.fileno()):
            raise ValueError(f"node {node} is being flashed by another run")
        files = node_files.read(directory, node)
        yield files
        with secretfiles.locked(directory):
            # A --renew in the meantime has put other keys under that name.
            if first.exists() and os.path.samestat(first.stat(), os.fstat(held.fileno())):
                for path in files.paths:
                    path.unlink(missing_ok=True)
