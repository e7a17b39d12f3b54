# SPDX-License-Identifier: Apache-2.0
"""A fleet's folder: the gateway's keys, its enrolment list, and an image for each node."""

import os
import secrets
from collections import ChainMap
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ntru import inputs, keys, secretfiles
from ntru.fleet import enrolment, firmwares, gateway_files, images, index, node_files
from ntru.fleet.devices import Device
from ntru.fleet.enrolment import Enrolment, key_files
from ntru.fleet.images import Target
from ntru.fleet.index import Index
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
    has_list = (directory / enrolment.FILE).exists() or index.was_filled(directory)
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

    def __init__(self, directory: Path, batch: secretfiles.Batch, listed: Index) -> None:
        self.directory, self._batch, self._listed = directory, batch, listed
        self.list = directory / enrolment.FILE
        self._key_files = {path: keyfiles.read_private(path) for path in key_files(directory)}
        self._changed: dict[int, Enrolment] = {}
        self.nodes = ChainMap(self._changed, listed)  # type: ignore[arg-type]
        if self.list.exists():
            listed.follow_whole()
        elif listed:
            raise ValueError(
                f"{self.list} is missing. Put it back, or make an empty one to get back the "
                f"nodes that {index.FILE} remembers"
            )
        elif is_raw(directory):
            key, nodes = read_raw(directory)
            self._changed |= {each.node: each for each in nodes}
            if key.fingerprint not in [each.fingerprint for each in self.own_keys]:
                self._add_key(key)
        self.targets = firmwares.read(directory)
        self._spent: list[Path] = []

    @property
    def own_keys(self) -> list[keys.Key]:
        """The gateway's, the newest first."""
        return list(self._key_files.values())

    def _add_key(self, key: keys.Key) -> None:
        path = self.directory / (f"gateway-{key.set.name}.key" if self.own_keys else KEY_FILE)
        self._batch.add(path, keyfiles.encode(key, "pem"))
        public = keyfiles.encode(key.public(), "pem")
        self._batch.add(path.with_suffix(".pub"), public, True, secretfiles.PUBLIC)
        self._key_files[path] = key

    def newest_keys(self) -> list[keys.Key]:
        """One for each set."""
        return list({key.set.name: key for key in reversed(self.own_keys)}.values())

    def rotate_keys(self) -> dict[Path, keys.Key]:
        """Add a new key for each set, and return those."""
        number = max(1, *map(enrolment.generation, self._key_files)) + 1
        sets = dict.fromkeys(key.set.name for key in self.own_keys)
        stems = {name: f"gateway-{name}" if len(sets) > 1 else "gateway" for name in sets}
        new = {self.directory / f"{stems[it]}.{number}.key": keys.generate(it) for it in sets}
        for path, key in new.items():
            self._batch.add(path, keyfiles.encode(key, "pem"))
        self._key_files = new | self._key_files
        return new

    def retire_keys(self) -> list[Path]:
        """The files of all but the newest keys, which save() deletes."""
        newest = self.newest_keys()
        old = [path for path, key in self._key_files.items() if key not in newest]
        for path in old:
            del self._key_files[path]
        self._spent += old
        return old

    def own_key(self, set_name: str | None) -> keys.Key:
        """The gateway's newest key of this set, which is made if there is none."""
        wanted = set_name and keys.set_called(set_name).name
        if not wanted and len(held := sorted({key.set.name for key in self.own_keys})) > 1:
            raise ValueError(f"{self.directory} has keys of {' and '.join(held)}: give --set")
        for key in self.own_keys:
            if wanted in (None, key.set.name):
                return key
        if self.nodes and not self.own_keys:
            raise ValueError(
                f"{self.directory} lists nodes but has no {KEY_FILE}. Put it back, or name "
                "their gateway with --gateway-key or --gateway-serial"
            )
        self._add_key(keys.generate(wanted or keys.DEFAULT_SET))
        return self.own_keys[-1]

    def _like(self, node: int) -> list[Target]:
        return [self.targets[node]] if node in self.targets else firmwares.distinct(self.targets)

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

    def active(self) -> int:
        """How many of the saved nodes are not revoked."""
        return self._listed.active()

    def tidy(self) -> None:
        """Write only the files that no longer repeat the keys and the list."""
        stale = gateway_files.outdated(self.directory, self.own_keys, self._listed.values())
        gateway_files.publish(self.directory, self._batch, stale)

    def save(self) -> list[Path]:
        """Returns the gateway's files. A Zephyr image that the fleet has outgrown is removed."""
        kept = {firmwares.FILE: firmwares.dump(self.targets)} if self.targets else {}
        public = gateway_files.public_keys(self.directory, self.own_keys) if self.own_keys else {}
        with self._listed.changed(self._changed.values(), self._batch):
            made = (
                gateway_files.zephyr_images(self.own_keys, self._listed.values())
                if self.own_keys
                else {}
            )
            gateway_files.publish(self.directory, self._batch, {**kept, **made, **public})
        for path in self._spent:
            path.unlink(missing_ok=True)
        return [self.list, *(self.directory / name for name, content in made.items() if content)]


@contextmanager
def opened(directory: Path) -> Iterator[Fleet]:
    secretfiles.make_directory(directory)
    with (
        secretfiles.locked(directory),
        secretfiles.batch(directory, for_owner=True) as batch,
        closing(Index(directory)) as listed,
    ):
        yield Fleet(directory, batch, listed)


def follow_keys(directory: Path) -> None:
    """After a key file has come or gone: bring the files that repeat the keys up to date."""
    with opened(directory) as book:
        book.tidy()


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
