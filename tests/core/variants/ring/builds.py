# SPDX-License-Identifier: Apache-2.0

from tests.core.variants.choices import VARIANTS
from tests.support.host import Build

BUILDS = {name: Build(options, folders=("base", "ring")) for name, options in VARIANTS.items()}
