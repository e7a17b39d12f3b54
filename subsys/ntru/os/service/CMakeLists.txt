# SPDX-License-Identifier: Apache-2.0

if(CONFIG_NTRU_NODE)
  include(node_checks.cmake)
  zephyr_library_sources(node.c node_flash.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_NODE_UART node_uart.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_NODE_UDP node_udp.c node_fragments.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_NODE_BLE node_ble.c node_fragments.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_NODE_COSTS node_costs.c)
endif()
