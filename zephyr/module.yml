# SPDX-License-Identifier: Apache-2.0

name: ntru
build:
  cmake: .
  kconfig: Kconfig
  sysbuild-cmake: sysbuild
  sysbuild-kconfig: sysbuild/Kconfig
  settings:
    board_root: .
    dts_root: .
    snippet_root: .
samples:
  - samples
tests:
  - tests
