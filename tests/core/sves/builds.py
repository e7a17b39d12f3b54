# SPDX-License-Identifier: Apache-2.0
from tests.support import host

BUILDS = {name: build for name, build in host.BUILDS.items() if name != "portable-small"}
