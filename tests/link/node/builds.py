# SPDX-License-Identifier: Apache-2.0

from tests.link.simulation.builds import TESTS, with_services

BUILDS = {"host": with_services(TESTS / "core/queue/nor.c")}
