# SPDX-License-Identifier: Apache-2.0
"""Builds the C core into the wheel. The rest of the package's description is in pyproject.toml."""

import shutil
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_ext import build_ext
from setuptools.errors import PlatformError

sys.path.insert(0, str(Path(__file__).resolve().parent / "tools"))

from ntru.native import cbuild, recipe


class WithCore(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class BuildCore(build_ext):
    def run(self) -> None:
        if sys.platform != "linux":
            raise PlatformError("zephyr-ntru's host tools need Linux; on Windows, use WSL")
        try:
            recipe.check_tools()
            library = recipe.build()
        except cbuild.BuildError as error:
            raise PlatformError(str(error)) from None
        package = Path(self.build_lib, "ntru", "native")
        package.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, package / recipe.NAME)
        shutil.copy(cbuild.ROOT / "include" / "ntru" / "sets.h", package)


class AnyPython(bdist_wheel):
    """ctypes loads the library, so one wheel serves every version of Python."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


# A folder that lasted would carry modules that have since been deleted into the next wheel.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        distclass=WithCore,
        cmdclass={"build_ext": BuildCore, "bdist_wheel": AnyPython},
        options={"build": {"build_base": scratch}},
    )
