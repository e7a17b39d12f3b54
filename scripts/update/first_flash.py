# SPDX-License-Identifier: Apache-2.0
"""One Intel HEX file for a blank chip: MCUboot, the signed image, and one device's records."""

from pathlib import Path

from ntru import inputs
from ntru.fleet import images, node_files
from scripts.update import Failed
from scripts.update.signed_build import setting


def _records(image: Path, keys: Path, node: int | None) -> dict[str, bytes]:
    """Those that this image reads, by the names of images.LABELS."""
    sessions = setting(image, "NTRU_KEYS") == "y"
    if node is None and setting(image, "SENSOR_NODE_INTERVAL_MS"):
        raise Failed("this is a node's build: say which with --node")
    if node is not None and setting(image, "NTRU_KEYRING"):
        raise Failed("this is a gateway's build: leave out --node")
    if node is None:
        if sessions:
            return {"keys": inputs.read(keys / node_files.ZEPHYR_SESSIONS)}
        return {"record": inputs.read(keys / node_files.ZEPHYR_SEALED)}
    if setting(image, "NTRU_RANDOM_SEED"):
        raise Failed(
            "this chip needs a seed, which no file may hold: use `ntru flash`, with a --firmware "
            "for MCUboot and one for the signed image"
        )
    parts = node_files.read(keys, node).parts
    return {name: part for name, part in parts.items() if sessions or name == "record"}


def merged(build: Path, keys: Path, node: int | None) -> bytes:
    """`build` is a sysbuild folder, and `keys` one of `ntru provision` or `./run provision`."""
    if not (build / "domains.yaml").exists() or not (build / "mcuboot").is_dir():
        raise Failed(
            f"{build} is not a build with --sysbuild and MCUboot; see docs/guide/deploy.md"
        )
    try:
        image = images.main_image(build)
        base = int(setting(image, "FLASH_BASE_ADDRESS") or "0", 0)
        target = images.Target(images.partitions_of(image, base))
        parts = _records(image, keys, node)
        if missing := sorted(parts.keys() - target.partitions.keys()):
            raise Failed(f"the image in {image} has no {images.LABELS[missing[0]]}")
        code = (build / "mcuboot/zephyr/zephyr.hex", image / "zephyr/zephyr.signed.hex")
        return images.to_hex(target, parts, code)
    except OSError as error:
        raise Failed(f"cannot read {error.filename}: {error.strerror}") from error
    except ValueError as error:
        raise Failed(str(error)) from error
