# SPDX-License-Identifier: Apache-2.0
"""A finished sysbuild: further releases of its code."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from ntru.builds import Build
from ntru.console import Failure
from scripts import process

TIMEOUT = 120


def sign(
    image: Path,
    code: Path,
    version: str,
    output: Path,
    key: Path | None = None,
    options: Sequence[str] = (),
) -> Path:
    """Sign a zephyr.bin as the build in `image` did, which is far quicker than building anew."""
    build = Build(image)
    slot = build.partition("slot1_partition")
    assert slot, "MCUboot is not built without it"
    cache = (image.parent / "mcuboot/CMakeCache.txt").read_text()
    port = Path(re.findall(r"^APPLICATION_SOURCE_DIR:\w+=(.*)$", cache, re.MULTILINE)[0])
    command: list[str | Path] = [sys.executable, port.parents[1] / "scripts/imgtool.py", "sign"]
    command += [f"--key={key or build.settings['MCUBOOT_SIGNATURE_KEY_FILE']}"]
    command += [f"--header-size={build.settings['ROM_START_OFFSET']}", f"--version={version}"]
    command += [f"--slot-size={slot.size}", "--align=4"]
    result = process.run([*command, *options, code, output], TIMEOUT, capture=True)
    if not result.ok:
        raise Failure(f"imgtool failed:\n{result.output}")
    return output
