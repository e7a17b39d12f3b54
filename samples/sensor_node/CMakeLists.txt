# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(sensor_node)

target_sources(app PRIVATE src/main.c)
target_sources_ifdef(CONFIG_SAMPLE_MODE_SESSION app PRIVATE src/session.c)
target_sources_ifdef(CONFIG_SAMPLE_MODE_SEALED app PRIVATE src/sealed.c)
if(CONFIG_SAMPLE_BLE)
  target_sources(app PRIVATE src/line_ble.c)
elseif(CONFIG_SAMPLE_MODE_SESSION)
  target_sources(app PRIVATE src/line_uart.c)
endif()
include(../common/senml.cmake)
