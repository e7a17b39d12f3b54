# SPDX-License-Identifier: Apache-2.0

from ntru.native import cbuild
from tests.support.host import Build

BUILDS = {
    "both-schemes": Build(cbuild.Options(("sntrup653", "ees443ep1"))),
    "sntrup-alone": Build(cbuild.Options(("sntrup761",), extra=("SECRET_ADDRESSES",))),
}
