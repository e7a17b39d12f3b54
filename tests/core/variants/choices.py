# SPDX-License-Identifier: Apache-2.0
"""Every variant that is not constant time, with all the sets that it runs."""

import dataclasses

from bench.patterns import KINDS, ORDINARY_SETS, PRODUCT_FORM_SETS
from ntru.native.cbuild import Options
from scripts.emulators import firmware

VARIANTS = {
    "standard": Options(ORDINARY_SETS, "standard"),
    "product-form": Options(PRODUCT_FORM_SETS, "product-form"),
    **{kind: Options(ORDINARY_SETS, "pattern", extra=(f"PATTERN_{kind}",)) for kind in KINDS},
}


def for_cortex_m(name, **changes):
    options = VARIANTS[name]
    return dataclasses.replace(options, extra=(*options.extra, *firmware.CORTEX_M), **changes)
