# SPDX-License-Identifier: Apache-2.0

if(CONFIG_NTRU_NODE OR CONFIG_NTRU_GATEWAY)
  include(checks.cmake)
  include(board.cmake)
endif()

if(CONFIG_NTRU_NODE)
  zephyr_library_sources(node.c node_firmware.c node_flash.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_PARTITION node_log.c)
  zephyr_library_sources_ifndef(CONFIG_NTRU_PARTITION node_partitions.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_NODE_UART node_uart.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_NODE_UDP node_udp.c node_fragments.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_NODE_BLE node_ble.c node_fragments.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_NODE_COSTS node_costs.c)
endif()

if(CONFIG_NTRU_GATEWAY)
  zephyr_library_sources(gateway.c gateway_lines.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_GATEWAY_MODE_SESSION gateway_relay.c gateway_sessions.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_GATEWAY_MODE_SEALED gateway_sealed.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_GATEWAY_BLE gateway_ble.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_GATEWAY_CONFIRM gateway_confirm.c)
endif()
