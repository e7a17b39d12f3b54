# SPDX-License-Identifier: Apache-2.0
"""The key that signs a fleet's firmware."""

from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from ntru import secretfiles
from ntru.console import Failure


def make(file: Path) -> None:
    """ECDSA P-256, as MCUboot's imgtool takes it. A file is never replaced."""
    pem = ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    try:
        secretfiles.write(file.parent, {file.name: pem})
    except FileExistsError:
        raise Failure(f"{file} exists, and devices that trust it take no other key") from None
