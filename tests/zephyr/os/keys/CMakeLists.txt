# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
set(services ${CMAKE_CURRENT_LIST_DIR}/../services)
list(APPEND DTS_ROOT ${services})
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ntru_keys_test C)

target_include_directories(app PRIVATE ${ZEPHYR_NTRU_MODULE_DIR}/subsys/ntru ${services}/src)
target_sources(app PRIVATE ${services}/src/flash.c src/life.c src/operator.c src/pages.c src/shell.c)
