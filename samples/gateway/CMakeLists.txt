# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(gateway)

target_sources(app PRIVATE src/main.c src/readings.c)
target_sources_ifdef(CONFIG_SAMPLE_MODE_SESSION app PRIVATE src/session.c)
target_sources_ifdef(CONFIG_SAMPLE_MODE_SEALED app PRIVATE src/sealed.c)
target_sources_ifdef(CONFIG_SAMPLE_BLE app PRIVATE src/radio.c)
target_sources_ifdef(CONFIG_GATEWAY_CONFIRM app PRIVATE src/confirm.c)
target_include_directories(app PRIVATE ../common)
