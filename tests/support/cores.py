# SPDX-License-Identifier: Apache-2.0
"""Every path of the constant-time core by name: those of host.BUILDS, and emulated cores."""

import dataclasses
import functools

from ntru.native import cbuild
from scripts.emulators import firmware, model
from scripts.emulators.api import Api
from scripts.emulators.machine import Machine
from scripts.emulators.native import Native
from tests.support import host

EMULATED = {
    "m0-fast": ("cortex-m0", firmware.options()),
    "m0-small": ("cortex-m0", firmware.options(profile="small")),
    "m4-fast": ("cortex-m4", firmware.options()),
    "m4-small": ("cortex-m4", firmware.options(profile="small")),
    "m0-c": ("cortex-m0", dataclasses.replace(firmware.options(), extra=("SECRET_ADDRESSES",))),
}
#: The same with public addresses.
PUBLIC = {
    "m4-public": ("cortex-m4", cbuild.Options(extra=("ASM",))),
    "m4-public-small": ("cortex-m4", cbuild.Options(profile="small", extra=("ASM",))),
    "m0-public": ("cortex-m0", cbuild.Options(extra=("ASM",))),
    "rv32": (model.RV32, cbuild.Options()),
}


@functools.cache
def api(build):
    if build in host.BUILDS:
        return Api(Native(host.BUILDS[build].options, ("-O2", *host.BUILDS[build].flags)))
    core, options = (EMULATED | PUBLIC)[build]
    return Api(Machine(firmware.build(core, options), core, strict=False))
