# SPDX-License-Identifier: Apache-2.0
"""One Intel HEX file for a blank chip: MCUboot, the signed image, and one device's records."""

from pathlib import Path

from ntru import inputs
from ntru.builds import Build
from ntru.console import Failure
from ntru.fleet import images, node_files


def _records(image: Build, keys: Path, node: int | None) -> dict[str, bytes]:
    """Those that this image reads, by the names of images.LABELS."""
    sessions = not image.settings.keys().isdisjoint(("NTRU_KEYS", "NTRU_NODE_MODE_SESSION"))
    if node is None and image.settings.get("NTRU_NODE"):
        raise Failure("this is a node's build: say which with --node")
    if node is not None and image.settings.get("NTRU_KEYRING"):
        raise Failure("this is a gateway's build: leave out --node")
    if node is None:
        if sessions:
            return {"keys": inputs.read(keys / node_files.ZEPHYR_SESSIONS)}
        return {"record": inputs.read(keys / node_files.ZEPHYR_SEALED)}
    if image.settings.get("NTRU_RANDOM_SEED"):
        raise Failure(
            "this chip needs a seed, which no file may hold: use `ntru flash`, with a --firmware "
            "for MCUboot and one for the signed image"
        )
    parts = node_files.read(keys, node).parts
    return {name: part for name, part in parts.items() if sessions or name == "record"}


def merged(build: Path, keys: Path, node: int | None) -> bytes:
    """`build` is a sysbuild folder, and `keys` one of `ntru provision` or `./run provision`."""
    if not (build / "domains.yaml").exists() or not (build / "mcuboot").is_dir():
        raise Failure(
            f"{build} is not a build with --sysbuild and MCUboot; see docs/guide/deploy.md"
        )
    image = Build(build)
    target, parts = images.Target(images.partitions_of(image)), _records(image, keys, node)
    if missing := sorted(parts.keys() - target.partitions.keys()):
        raise Failure(f"the image in {image.folder} has no {images.LABELS[missing[0]]}")
    code = (build / "mcuboot/zephyr/zephyr.hex", image.folder / "zephyr/zephyr.signed.hex")
    return images.to_hex(target, parts, code)
