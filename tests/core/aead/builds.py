# SPDX-License-Identifier: Apache-2.0

from ntru.native import cbuild
from tests.support.host import Build

FILES = tuple(
    file
    for pattern in ("aead_*.c", "chacha20*.[cS]", "poly1305*.[cS]")
    for file in sorted((cbuild.CORE / "symmetric").rglob(pattern))
)

BUILDS = {
    back_end: Build(
        cbuild.Options(extra=(f"AEAD_{back_end}",)),
        folders=("base",),
        files=FILES,
        libraries=("-lmbedcrypto",),
    )
    for back_end in ("direct", "psa")
}
