# SPDX-License-Identifier: Apache-2.0
"""How the package's one shared library is built: on first use in a checkout, or into a wheel."""

import importlib.util
import os
import subprocess
from pathlib import Path

from ntru.native import cbuild

#: What a build needs for <ntru/link.h> and <ntru/seal.h>.
LINK_FOLDERS = (*cbuild.KEM_FOLDERS, "seal", "store", "link")
LINK_SYMBOLS = ("LINK", "SEAL", "AEAD_DIRECT")

SHARED = ("-O2", "-fPIC", "-shared")
NAME = "libntru.so"

_NEEDS = {
    "stdio.h": "a C compiler, as `cc`, with the C library's headers (Debian: gcc libc6-dev)",
}


def senml() -> tuple[tuple[Path, ...], tuple[str, ...]]:
    """The SenML files, and their flags. The zcbor package carries zcbor's C sources."""
    package = importlib.util.find_spec("zcbor")
    if package is None or package.origin is None:
        raise cbuild.BuildError("the Python package zcbor is not installed")
    zcbor = Path(package.origin).parent
    files = cbuild.sources(["senml"])
    files += [zcbor / "src" / f"zcbor_{part}.c" for part in ("common", "decode", "encode")]
    flags = ("-DZCBOR_CANONICAL", "-D_POSIX_C_SOURCE=200809L", "-fno-strict-aliasing")
    return tuple(files), (*flags, "-isystem", str(zcbor / "include"))


def check_tools() -> None:
    """Raises cbuild.BuildError, naming what this machine lacks."""
    for header, need in _NEEDS.items():
        command = ["cc", "-E", "-x", "c", "-", "-o", os.devnull]
        try:
            source = f"#include <{header}>\n".encode()
            subprocess.run(command, input=source, capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            raise cbuild.BuildError(f"building the C core needs {need}") from None


def build() -> Path:
    """Every set, the link, SenML and the package's own C. Raises cbuild.BuildError."""
    files, flags = senml()
    own = sorted(Path(__file__).parents[1].rglob("*.c"))
    options = cbuild.Options(cbuild.ALL_SETS, extra=(*LINK_SYMBOLS, "SESSION"))
    # -Bsymbolic: calls within the library are direct, and no other library's names can take them.
    link_flags = ("-Wl,--no-undefined", "-Wl,-Bsymbolic")
    try:
        everything = [*own, *files, *cbuild.sources([*LINK_FOLDERS, "service"])]
        return cbuild.build(NAME, everything, options, (*SHARED, *flags), link_flags)
    except cbuild.BuildError:
        check_tools()
        raise
