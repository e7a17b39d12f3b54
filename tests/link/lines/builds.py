# SPDX-License-Identifier: Apache-2.0

from tests.link.simulation.builds import TESTS, with_services

BUILDS = {"host": with_services(TESTS / "link/simulation/ends.c", TESTS / "link/lines/line.c")}
