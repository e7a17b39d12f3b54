# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ntru_lora_test C)

target_include_directories(app PRIVATE
  ${ZEPHYR_NTRU_MODULE_DIR}/subsys/ntru ../../../link/simulation ../../../support)
target_sources(app PRIVATE ../../../link/simulation/ends.c ../../../support/prng.c)
target_sources(app PRIVATE src/cores.c src/radio.c src/services.c src/stations.c)
