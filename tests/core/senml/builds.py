# SPDX-License-Identifier: Apache-2.0

from ntru.native import recipe
from tests.support.host import Build

FILES, FLAGS = recipe.senml()
IN_ZCBOR = ("-Wno-unused-but-set-variable",)

BUILDS = {"host": Build(folders=(), files=FILES, flags=FLAGS + IN_ZCBOR)}
