# SPDX-License-Identifier: Apache-2.0

from dataclasses import replace
from pathlib import Path

from tests.link.node.builds import BUILDS as NODE

_HOST = NODE["host"]

BUILDS = {"host": replace(_HOST, files=(*_HOST.files, Path(__file__).with_name("device.c")))}
