# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ntru_accel_test C)

target_sources(app PRIVATE
  src/dma.c src/engine.c src/failures.c src/fixture.c src/gate.c src/letter.c
  src/operations.c src/products.c src/units.c)
target_include_directories(app PRIVATE ../../../subsys/ntru)
target_sources_ifdef(CONFIG_PM_DEVICE_RUNTIME app PRIVATE src/power.c)
