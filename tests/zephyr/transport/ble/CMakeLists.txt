# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ntru_ble_test C)

target_include_directories(app PRIVATE
  ${ZEPHYR_NTRU_MODULE_DIR}/subsys/ntru ../../../link/simulation ../wired/src)
file(GLOB_RECURSE services ${ZEPHYR_NTRU_MODULE_DIR}/subsys/ntru/service/*.c)
target_sources(app PRIVATE ${services})
target_sources(app PRIVATE ../../../link/simulation/ends.c ../../../support/prng.c ../wired/src/exchange.c)
target_sources(app PRIVATE src/controller.c src/main.c)
