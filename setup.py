# SPDX-License-Identifier: Apache-2.0
"""Builds the C core into the wheel. The rest of the package's description is in pyproject.toml."""

import shutil
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import PlatformError

sys.path.insert(0, str(Path(__file__).resolve().parent / "tools"))

from ntru.native import BuildError, core, recipe

#: Only a checkout needs these: they compile the core, or serve ./run.
LEFT_OUT = {
    *(f"ntru.native.{name}" for name in ("bindings", "cbuild", "recipe")),
    *("ntru.fleet.provision", "ntru.update.__main__"),
}


class WithCore(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class BuildCore(build_ext):
    def run(self) -> None:
        if sys.platform != "linux":
            raise PlatformError("zephyr-ntru's host tools need Linux; on Windows, use WSL")
        try:
            recipe.check_tools()
            library = recipe.build(core.MODULE, core.FILE)
        except BuildError as error:
            raise PlatformError(str(error)) from None
        package = Path(self.build_lib, "ntru", "native")
        package.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, package / core.FILE)


class ForUsers(build_py):
    def build_module(self, module: str, module_file: str, package: str) -> None:
        if f"{package}.{module}" not in LEFT_OUT:
            super().build_module(module, module_file, package)


# A folder that lasted would carry modules that have since been deleted into the next wheel.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        distclass=WithCore,
        cmdclass={"build_ext": BuildCore, "build_py": ForUsers},
        # cffi keeps to the stable ABI, so one wheel serves every later version of Python.
        options={"build": {"build_base": scratch}, "bdist_wheel": {"py_limited_api": "cp311"}},
    )
