# SPDX-License-Identifier: Apache-2.0
"""Cortex-M images that have the link."""

import dataclasses

from scripts.emulators import firmware


def link(image, files, functions, symbols=()):
    options = image.options()
    extra = (*options.extra, "LINK", "SEAL", "AEAD_DIRECT", *symbols)
    options = dataclasses.replace(options, sets=image.sets or ("ees443ep1",), extra=extra)
    flags = image.optimise.split()
    return firmware.link(image.core, files, functions, options, flags, image.compiler)
