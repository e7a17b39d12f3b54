# SPDX-License-Identifier: Apache-2.0
"""A finished sysbuild: its settings, its partitions, and further releases of its code."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from ntru.fleet import images
from scripts import process
from scripts.update import Failed

TIMEOUT = 120


def setting(image: Path, name: str) -> str | None:
    """A Kconfig value of the image that was built in this folder."""
    config = (image / "zephyr/.config").read_text()
    found = re.search(rf'^CONFIG_{name}="?(.*?)"?$', config, re.MULTILINE)
    return found[1] if found else None


def partition(image: Path, label: str) -> tuple[int, int]:
    """Its offset in the flash, and its size."""
    if not (found := images.partition(image, label)):
        raise Failed(f"the image in {image} has no {label}")
    return found


def sign(
    image: Path,
    code: Path,
    version: str,
    output: Path,
    key: Path | None = None,
    options: Sequence[str] = (),
) -> Path:
    """Sign a zephyr.bin as the build in `image` did, which is far quicker than building anew."""
    cache = (image.parent / "mcuboot/CMakeCache.txt").read_text()
    port = Path(re.findall(r"^APPLICATION_SOURCE_DIR:\w+=(.*)$", cache, re.MULTILINE)[0])
    command: list[str | Path] = [sys.executable, port.parents[1] / "scripts/imgtool.py", "sign"]
    command += [f"--key={key or setting(image, 'MCUBOOT_SIGNATURE_KEY_FILE')}"]
    command += [f"--header-size={setting(image, 'ROM_START_OFFSET')}", f"--version={version}"]
    command += [f"--slot-size={partition(image, 'slot1_partition')[1]}", "--align=4"]
    result = process.run([*command, *options, code, output], TIMEOUT, capture=True)
    if not result.ok:
        raise Failed(f"imgtool failed:\n{result.output}")
    return output
