# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ntru_energy_test C)

target_sources(app PRIVATE src/totals.c)
if(CONFIG_NTRU_SHELL)
  target_sources(app PRIVATE src/shell.c)
  zephyr_ld_options(-Wl,--wrap=ntru_encrypt,--wrap=ntru_decrypt)
endif()
