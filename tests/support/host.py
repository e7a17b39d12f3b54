# SPDX-License-Identifier: Apache-2.0
"""Builds of the core for the host, under AddressSanitizer and UndefinedBehaviorSanitizer."""

from dataclasses import dataclass, field
from pathlib import Path

from ntru.native import cbuild

SUPPORT = Path(__file__).parent
SANITIZE = ("-O2", "-g", "-Werror", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


@dataclass(frozen=True)
class Build:
    """One way to build a folder's C tests."""

    options: cbuild.Options = field(default_factory=cbuild.Options)
    folders: tuple = cbuild.KEM_FOLDERS
    files: tuple = ()
    flags: tuple = ()
    libraries: tuple = ()

    def program(self, main, *libraries):
        files = [main, SUPPORT / "prng.c", *self.files, *cbuild.sources(self.folders)]
        flags = (*SANITIZE, f"-I{SUPPORT}", *self.flags)
        libraries = (*libraries, *self.libraries)
        if self.options.hash == "psa":
            libraries += ("-lmbedcrypto",)
        return cbuild.build(main.stem, files, self.options, flags, libraries)


#: Between them, every C path of the core that a host can run.
BUILDS = {
    "public-addresses": Build(),
    # Without the vector multiplier, which x86-64 otherwise gets.
    "portable": Build(flags=("-U__SSE2__",)),
    "portable-small": Build(cbuild.Options(profile="small"), flags=("-U__SSE2__",)),
    "secret-addresses": Build(cbuild.Options(extra=("SECRET_ADDRESSES",))),
    "small": Build(cbuild.Options(profile="small", extra=("SECRET_ADDRESSES",))),
    "psa": Build(cbuild.Options(hash="psa")),
}
