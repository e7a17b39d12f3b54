# SPDX-License-Identifier: Apache-2.0

from ntru.native import cbuild
from tests.support.host import Build

BUILDS = {"host": Build(folders=(), files=(cbuild.CORE / "os/transport/lora/duty.c",))}
