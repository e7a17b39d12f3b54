# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources_ifdef(CONFIG_NTRU_UDP udp.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_UART uart_send.c)

if(CONFIG_NTRU_UART AND CONFIG_UART_INTERRUPT_DRIVEN)
  zephyr_library_sources(uart.c uart_receive.c)
endif()

add_subdirectory_ifdef(CONFIG_NTRU_BLE ble)
add_subdirectory_ifdef(CONFIG_NTRU_LORA lora)
