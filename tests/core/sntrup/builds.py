# SPDX-License-Identifier: Apache-2.0
from ntru.native import cbuild
from tests.support import host

#: The flags that give the host the C of a core with DSP instructions.
TOOM = ("-DNTRU_SNTRUP_TOOM_",)

BUILDS = {
    "karatsuba": host.Build(cbuild.Options(cbuild.SNTRUP_SETS)),
    "sparse": host.Build(cbuild.Options(cbuild.SNTRUP_SETS, extra=("SECRET_ADDRESSES",))),
    "toom": host.Build(cbuild.Options(cbuild.SNTRUP_SETS), flags=TOOM),
}
