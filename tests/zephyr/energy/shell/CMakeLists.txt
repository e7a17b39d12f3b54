# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ntru_shell C)

# The shell is the whole application.
target_sources(app PRIVATE ${ZEPHYR_BASE}/misc/empty_file.c)
