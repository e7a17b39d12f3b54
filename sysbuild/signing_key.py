# SPDX-License-Identifier: Apache-2.0
"""Refuses a signing key that MCUboot has published, under whatever name and in whatever form."""

import argparse
import sys
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
from cryptography.hazmat.primitives.serialization import load_pem_private_key

ADVICE = (
    "Make your own with `ntru update key FILE`, and give its absolute path as "
    "SB_CONFIG_BOOT_SIGNATURE_KEY_FILE."
)
#: Bytes. An RSA key of 4096 bits has about 3,300.
SIZE_MAX = 65536


class BadKey(Exception):
    """The message says what is wrong with the file."""


def public_half(file: Path) -> PublicKeyTypes:
    try:
        with file.open("rb") as stream:
            text = stream.read(SIZE_MAX)
        # Only the public half is used, and the check of an RSA key's primes is slow.
        return load_pem_private_key(text, None, unsafe_skip_rsa_key_validation=True).public_key()
    except OSError as error:
        raise BadKey(f"cannot read the signing key {file}: {error.strerror}.") from error
    except TypeError as error:
        raise BadKey(f"{file} has a passphrase, which a build cannot ask for.") from error
    except (ValueError, UnsupportedAlgorithm) as error:
        raise BadKey(f"{file} is not a private key in PEM form, saved as ASCII.") from error


def type_of(key: PublicKeyTypes) -> str:
    """As sysbuild names it."""
    if isinstance(key, ec.EllipticCurvePublicKey) and isinstance(key.curve, ec.SECP256R1):
        return "ECDSA_P256"
    if isinstance(key, ed25519.Ed25519PublicKey):
        return "ED25519"
    return "RSA" if isinstance(key, rsa.RSAPublicKey) else "unsupported"


def published_as(key: PublicKeyTypes, mcuboot: Path) -> Path | None:
    for file in sorted(mcuboot.rglob("*.pem")):
        try:
            if public_half(file) == key:
                return file.relative_to(mcuboot)
        except BadKey:
            continue  # Some are public keys.
    return None


def check(file: Path, mcuboot: Path, wanted: str, allow_published: bool) -> None:
    key = public_half(file)
    if wanted and type_of(key) != wanted:
        raise BadKey(
            f"the type of {file} is {type_of(key)}, but MCUboot is built for {wanted} "
            "(SB_CONFIG_BOOT_SIGNATURE_TYPE_*)."
        )
    if name := published_as(key, mcuboot):
        complaint = f"the signing key is MCUboot's published {name}, so anyone can sign an update."
        if not allow_published:
            raise BadKey(complaint)
        print(complaint, file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mcuboot", type=Path, required=True, help="MCUboot's repository")
    parser.add_argument("--type", default="", help="the type that the key must have")
    parser.add_argument("--allow-published", action="store_true", help="only warn")
    parser.add_argument("file", type=Path)
    options = parser.parse_args()
    if not (options.mcuboot / "boot").is_dir():
        parser.error("MCUboot is not among the modules, so the signing key cannot be checked")
    try:
        check(options.file, options.mcuboot, options.type, options.allow_published)
    except BadKey as error:
        print(error, ADVICE, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
