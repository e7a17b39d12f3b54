# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ntru_os_test C)

target_include_directories(app PRIVATE ${ZEPHYR_NTRU_MODULE_DIR}/subsys/ntru)
target_sources(app PRIVATE src/counters.c src/flash.c src/recovery.c src/seed.c src/uart.c)
