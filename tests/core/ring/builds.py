# SPDX-License-Identifier: Apache-2.0
from tests.support import host

BUILDS = {name: host.BUILDS[name] for name in ("public-addresses", "small")}
