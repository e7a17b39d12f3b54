# SPDX-License-Identifier: Apache-2.0
"""How the package's extension module is built: on first use in a checkout, or into a wheel."""

import importlib.util
import os
import subprocess
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from ntru.native import cbuild

#: What a build needs for <ntru/link.h> and <ntru/seal.h>.
LINK_FOLDERS = (*cbuild.KEM_FOLDERS, "seal", "store", "link")
LINK_SYMBOLS = ("LINK", "SEAL", "AEAD_DIRECT")

SHARED = ("-O2", "-fPIC", "-shared")

_HERE = Path(__file__).parent
_PYTHON = ("-isystem", sysconfig.get_path("include"))

_NEEDS = {
    "stdio.h": "a C compiler, as `cc`, with the C library's headers (Debian: gcc libc6-dev)",
    "Python.h": "Python's headers (Debian: python3-dev)",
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
        command = ["cc", *_PYTHON, "-E", "-x", "c", "-", "-o", os.devnull]
        try:
            source = f"#include <{header}>\n".encode()
            subprocess.run(command, input=source, capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            raise cbuild.BuildError(f"building the C core needs {need}") from None


def build(module: str, name: str) -> Path:
    """Every set, the link, SenML and the package's own C. Raises cbuild.BuildError."""

    def bind(command: Sequence[str], rule: Path) -> str:
        from ntru.native import bindings  # Its parser is slow to import, and seldom needed.

        return bindings.source(module, _HERE / "api.h", command, rule)

    files, flags = senml()
    flags = (*SHARED, *flags, *_PYTHON)
    options = cbuild.Options(cbuild.ALL_SETS, extra=(*LINK_SYMBOLS, "SESSION"))
    own = sorted(_HERE.parent.rglob("*.c"))
    everything = [*own, *files, *cbuild.sources([*LINK_FOLDERS, "service"])]
    try:
        glue = cbuild.generated("bindings.c", bind, [_HERE / "bindings.py"], options, flags)
        # -Bsymbolic: calls within the library are direct, and no other library can take its names.
        return cbuild.build(name, [glue, *everything], options, flags, ["-Wl,-Bsymbolic"])
    except (cbuild.BuildError, FileNotFoundError):
        check_tools()
        raise
