# SPDX-License-Identifier: Apache-2.0

from pathlib import Path

from ntru.native import cbuild, recipe
from tests.support.host import Build

#: rig.c stands between the core and these, to make the back ends fail.
WRAPPED = ("ntru_hash_final", "ntru_aead_encrypt", "ntru_aead_decrypt")
FEATURES = ("LINK", "SESSION", "SEAL")


def build(hash_back_end, *symbols):
    return Build(
        cbuild.Options(
            cbuild.ALL_SETS, hash=hash_back_end, extra=(*FEATURES, "SECRET_ADDRESSES", *symbols)
        ),
        folders=recipe.LINK_FOLDERS,
        files=(Path(__file__).with_name("rig.c"), Path(__file__).with_name("pair.c")),
        libraries=("-lmbedcrypto", *(f"-Wl,--wrap={name}" for name in WRAPPED)),
    )


BUILDS = {"direct": build("builtin", "AEAD_DIRECT"), "psa": build("psa", "AEAD_PSA")}
