# SPDX-License-Identifier: Apache-2.0
"""Cortex-M images that have the link, and so Mbed TLS's AEAD."""

import dataclasses
import os
from pathlib import Path

import pytest

from bench import firmware
from bench.peers import crates
from scripts.env import Unavailable

HERE = Path(__file__).parent
MBEDTLS_FILES = ("chacha20", "poly1305", "chachapoly", "platform_util", "constant_time")


def sources():
    """The folder of Mbed TLS's sources: Zephyr's module, or without it those of the benchmark."""
    if base := os.environ.get("ZEPHYR_BASE"):
        module = Path(base).parent / "modules" / "crypto" / "mbedtls"
        if module.is_dir():
            return module
    try:
        return crates.require(crates.MBEDTLS) / "vendor"
    except Unavailable as error:
        pytest.skip(f"needs the sources of Mbed TLS: {error}")


def link(image, files, functions, narrow, symbols=()):
    """`narrow` keeps Poly1305 from libgcc's long multiplication, as link.cmake does on the M0."""
    folder = sources()
    files = [*files, *(folder / "library" / f"{name}.c" for name in MBEDTLS_FILES)]
    flags = [*image.optimise.split(), f"-I{folder / 'include'}", f"-I{HERE}"]
    flags += ['-DMBEDTLS_CONFIG_FILE="mbedtls_choices.h"']
    flags += ["-DMBEDTLS_NO_64BIT_MULTIPLICATION"] * narrow
    options = image.options()
    extra = (*options.extra, "LINK", "SEAL", "AEAD_DIRECT", *symbols)
    options = dataclasses.replace(options, sets=image.sets or ("ees443ep1",), extra=extra)
    return firmware.link(image.core, files, functions, options, flags, image.compiler)
