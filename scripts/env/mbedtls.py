# SPDX-License-Identifier: Apache-2.0
"""Mbed TLS 4 for the host, to test the PSA back ends against what Zephyr has from 4.4."""

from pathlib import Path

from scripts.env import cache, conda

VERSION = "4.1.0"


def require() -> Path:
    """Install it. Returns the folder that holds its include and lib."""
    return cache.install(
        "mbedtls",
        VERSION,
        lambda prefix: conda.create("install Mbed TLS", prefix, f"mbedtls=={VERSION}"),
    )
