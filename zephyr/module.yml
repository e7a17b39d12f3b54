# SPDX-License-Identifier: Apache-2.0

name: ntru
build:
  cmake: .
  kconfig: Kconfig
  sysbuild-cmake: sysbuild
  sysbuild-kconfig: sysbuild/Kconfig
  settings:
    # This adds the boards too; see compat/boards.cmake.
    module_ext_root: compat
    dts_root: .
    snippet_root: .
samples:
  - samples
tests:
  - tests
