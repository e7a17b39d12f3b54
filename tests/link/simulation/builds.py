# SPDX-License-Identifier: Apache-2.0

from dataclasses import replace
from pathlib import Path

from ntru.native import cbuild, recipe
from tests.core.senml.builds import BUILDS as SENML
from tests.support.host import Build

TESTS = Path(__file__).parents[2]
OPTIONS = cbuild.Options(extra=("LINK", "SESSION", "AEAD_DIRECT"), sets=("ees443ep1", "ees743ep1"))


def build(*files):
    """The tests of the channel and of the queue use this too, and so share its objects."""
    return Build(OPTIONS, folders=recipe.LINK_FOLDERS, files=files)


def with_services(*files):
    services = (*cbuild.sources(["service"]), *SENML["host"].files)
    return replace(build(*files, *services), flags=SENML["host"].flags)


BUILDS = {
    "host": with_services(
        TESTS / "link/simulation/ends.c", TESTS / "link/channel/air.c", TESTS / "core/queue/nor.c"
    )
}
