# SPDX-License-Identifier: Apache-2.0
"""Keys in files: read in any form that people save them in, and written in a chosen one."""

import base64
import itertools
import re
import sys
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ntru import inputs, keys
from ntru.keys import Key

FORMATS = ("pem", "blob", "der", "raw", "hex", "base64")
SIZE_MAX = 65536

_SUFFIXES = {".der": "der", ".bin": "blob", ".blob": "blob", ".raw": "raw", ".hex": "hex"}
_PEM = re.compile(r"-----BEGIN ([A-Z0-9 ]+)-----(.*?)(-----END \1-----|\Z)", re.DOTALL)
_OUR_LABELS = {"PUBLIC KEY", "NTRU PUBLIC KEY", "NTRU PRIVATE KEY"}


def format_for(path: Path) -> str:
    """What a file's name suggests."""
    return _SUFFIXES.get(path.suffix.lower(), "pem")


def encode(key: Key, form: str) -> bytes:
    if form in ("der", "raw"):
        if key.is_private:
            raise ValueError(f"a private key has no {form} form: choose pem, blob, hex or base64")
        if (data := key.export(keys.DER if form == "der" else keys.RAW)) is None:
            raise ValueError(f"a key of {key.set.name} has no {form} form: choose pem or blob")
        return data
    if form == "pem":
        der = None if key.is_private else key.export(keys.DER)
        label = "PUBLIC KEY" if der else f"NTRU {'PRIVATE' if key.is_private else 'PUBLIC'} KEY"
        body = textwrap.fill(base64.b64encode(der or key.blob).decode(), 64)
        return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n".encode()
    if form == "blob":
        return key.blob
    return (key.blob.hex().encode() if form == "hex" else base64.b64encode(key.blob)) + b"\n"


def _base64(digits: str) -> bytes:
    try:
        return base64.b64decode(digits.rstrip("=") + "==")
    except ValueError:
        return b""


def _from_pem(blocks: list[tuple[str, str, str]]) -> Key:
    found = []
    for label, body, end in blocks:
        if label not in _OUR_LABELS:
            continue
        if not end:
            raise ValueError(f"the line -----END {label}----- is missing: the key is cut short")
        # Mail quotes each line, and JSON or an environment file spells the line ends.
        found.append(keys.load(_base64(re.sub(r"\\[rn]|[^A-Za-z0-9+/=]", "", body))))
    if not found:
        raise ValueError(f"this PEM file holds a {blocks[0][0]!r}, not an NTRU key")
    if len({key.fingerprint for key in found}) > 1:
        raise ValueError(f"there are {len(found)} keys here, and they differ: keep one in a file")
    return max(found, key=lambda key: key.is_private)


def _candidates(text: str) -> Iterator[tuple[bytes, str]]:
    """What `text` may stand for, if it is not PEM."""
    bare = re.sub(r"(?m)^\s*(#|//).*", "", text)
    if array := re.search(r"\{([^{}]*)\}", bare):  # C source, as from xxd -i
        bare = array[1]
    with suppress(ValueError):
        yield bytes.fromhex(re.sub(r"0[xX]|[\s:,]", "", bare)), "hex"
    # A line of base64 may start with two slashes, and is no comment for that.
    uncommented = re.sub(r"(?m)^\s*(#|//(?![A-Za-z0-9+/=]*\s*$)).*", "", text)
    yield _base64(re.sub(r"\s", "", uncommented)), "base64"
    # A console's log: the key follows these words, may be wrapped, and other lines come after it.
    _, logged, rest = text.rpartition("public key:")
    lengths = {-(-each.public_key_size // 3) * 4 for each in keys.sets().values()}
    for digits in itertools.accumulate(rest.split()[: max(lengths)] if logged else ()):
        if len(digits) in lengths:
            yield _base64(digits), "base64"


def _from_raw(data: bytes) -> Key:
    text = inputs.text(data)
    spelt = [candidate for candidate, form in _candidates(text) if form == "hex"]
    if key := keys.load_raw(spelt[0] if spelt else data):
        return key
    raise ValueError("this is not a raw key of Streamlined NTRU Prime, in bytes or in hex")


def decode(data: bytes, raw: bool = False) -> tuple[Key, str]:
    """The key, and the one of FORMATS that it was in. Raises ValueError.

    A raw key is taken only on request, since any file of the right length would pass for one.
    """
    if len(data) > SIZE_MAX:
        raise ValueError(f"this is larger than {SIZE_MAX} bytes, so it is not a key")
    if not data.strip():
        raise ValueError("the file is empty")
    if raw:
        return _from_raw(data), "raw"
    try:
        key = keys.load(data)
    except ValueError as error:
        problem = str(error)
    else:
        return key, "blob" if key.blob == data else "der"
    text = inputs.text(data)
    if blocks := _PEM.findall(text):
        return _from_pem(blocks), "pem"
    for candidate, form in _candidates(text):
        with suppress(ValueError):
            return keys.load(candidate), form
    with suppress(ValueError):
        name = _from_raw(data).set.name
        problem = f"this names no set. If it is a raw key of {name}, use `ntru convert --from-raw`"
    raise ValueError(problem)


def read(path: Path, raw: bool = False) -> Key:
    """`-` is standard input. Raises OSError, or ValueError with the file's name."""
    if str(path) == "-":
        data = sys.stdin.buffer.read(SIZE_MAX + 1)
    else:
        with path.open("rb") as file:
            data = file.read(SIZE_MAX + 1)
    try:
        return decode(data, raw)[0]
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def read_private(path: Path) -> Key:
    key = read(path)
    if not key.is_private:
        raise ValueError(f"{path}: this is a public key, and the private one is needed")
    return key


def describe(key: Key) -> dict[str, str]:
    kind = "private key" if key.is_private else "public key"
    return {"kind": kind, "set": key.set.name, "fingerprint": key.fingerprint}
