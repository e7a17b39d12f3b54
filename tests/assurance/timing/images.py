# SPDX-License-Identifier: Apache-2.0
"""The Cortex-M builds whose timing is checked."""

import dataclasses
import functools
import itertools

from scripts.emulators import firmware, model
from tests.assurance.timing.compare import Subject

#: The Kconfig symbols of each way through the core.
PATHS = {
    "assembly": ("ASM", "SECRET_ADDRESSES"),
    "c": ("SECRET_ADDRESSES",),
    "public": ("ASM",),
    "public-c": (),
}
LEVELS = ("-Os", "-O2")
PROFILES = ("fast", "small")


@dataclasses.dataclass(frozen=True)
class Image:
    core: str
    optimise: str
    profile: str = "fast"
    path: str = "assembly"
    #: With none, all of NTRUEncrypt's.
    sets: tuple = ()
    compiler: str = firmware.GCC

    def __str__(self):
        compiler = "" if self.compiler == firmware.GCC else "clang-"
        flags = self.optimise.replace(" ", "")
        return f"{compiler}{self.core.removeprefix('cortex-')}{flags}-{self.profile}-{self.path}"

    @property
    def public(self):
        """Whether SRAM addresses must not depend on secrets."""
        return "SECRET_ADDRESSES" not in PATHS[self.path]

    def options(self):
        return dataclasses.replace(
            firmware.options(*self.sets, profile=self.profile), extra=PATHS[self.path]
        )

    def elf(self):
        return firmware.build(self.core, self.options(), self.optimise, compiler=self.compiler)


def every(path):
    return [Image(*cell, path) for cell in itertools.product(model.CORES, LEVELS, PROFILES)]


#: Between them, every pair of a core, an optimisation level and a profile.
QUICK = (
    Image("cortex-m0", "-Os", "fast"),
    Image("cortex-m0", "-O2", "small"),
    Image("cortex-m4", "-Os", "small"),
    Image("cortex-m4", "-O2", "fast"),
)


@functools.lru_cache(maxsize=1)
def subject(image):
    return Subject(image.elf(), image.core, sram=image.public)
