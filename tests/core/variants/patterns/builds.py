# SPDX-License-Identifier: Apache-2.0

from bench.patterns import KINDS
from tests.core.variants.choices import VARIANTS
from tests.support.host import Build

BUILDS = {kind: Build(VARIANTS[kind]) for kind in KINDS}
