# SPDX-License-Identifier: Apache-2.0

from dataclasses import replace

from ntru.native import cbuild
from tests.core.senml.builds import BUILDS as SENML
from tests.link.simulation.builds import TESTS, build

FILES = (TESTS / "core/queue/nor.c", *cbuild.sources(["service"]), *SENML["host"].files)

BUILDS = {"host": replace(build(*FILES), flags=SENML["host"].flags)}
