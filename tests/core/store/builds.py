# SPDX-License-Identifier: Apache-2.0

from pathlib import Path

from tests.link.simulation.builds import build

BUILDS = {"host": build(*(Path(__file__).with_name(name) for name in ("chip.c", "life.c")))}
