# SPDX-License-Identifier: Apache-2.0

# A service that cannot work does not build. All that is wrong is said at once.

set(faults)

macro(needs_partition label purpose)
  dt_nodelabel(found NODELABEL ${label})
  if(NOT DEFINED found)
    list(APPEND faults "The devicetree needs a flash partition labelled ${label}, for ${purpose}.")
  endif()
endmacro()

if(CONFIG_NTRU_NODE AND NOT CONFIG_NTRU_PROVISION_PARTITION)
  needs_partition(ntru_partition "all that the node keeps")
elseif(NOT CONFIG_NTRU_NODE OR NOT CONFIG_NTRU_PARTITION)
  if(CONFIG_NTRU_GATEWAY_MODE_SEALED)
    needs_partition(ntru_provision_partition "the provisioning record")
  endif()
  if(CONFIG_NTRU_NODE_MODE_SESSION OR CONFIG_NTRU_GATEWAY_MODE_SESSION)
    needs_partition(ntru_keys_partition "the keys")
  endif()
  if(CONFIG_NTRU_NODE_MODE_SESSION)
    needs_partition(ntru_queue_partition "readings that wait")
  endif()

  dt_chosen(settings PROPERTY "zephyr,settings-partition")
  if(NOT DEFINED settings AND (CONFIG_SETTINGS_NVS OR CONFIG_SETTINGS_ZMS OR CONFIG_SETTINGS_FCB))
    needs_partition(storage_partition "the counters")
  endif()
  if(NOT CONFIG_NTRU_COUNTERS)
    list(APPEND faults
      "The counters need CONFIG_NTRU_COUNTERS, and settings with a back end such as CONFIG_NVS.")
  endif()
endif()

if(CONFIG_NTRU_NODE_UART OR CONFIG_NTRU_GATEWAY)
  dt_chosen(link PROPERTY "ntru,link-uart")
  dt_chosen(console PROPERTY "zephyr,console")
  dt_chosen(log PROPERTY "zephyr,log-uart")
  dt_chosen(shell PROPERTY "zephyr,shell-uart")
  if(NOT DEFINED link AND CONFIG_NTRU_GATEWAY)
    list(APPEND faults "Choose the UART to the nodes as ntru,link-uart.")
  elseif(NOT DEFINED link)
    list(APPEND faults
      "Choose the UART to the gateway as ntru,link-uart, or build with -S ntru-udp or -S ntru-ble.")
  elseif(CONFIG_UART_CONSOLE AND CONFIG_NTRU_GATEWAY AND "${link}" STREQUAL "${console}")
    list(APPEND faults
      "ntru,link-uart is the console too: choose another UART, or set CONFIG_UART_CONSOLE=n.")
  elseif(CONFIG_NTRU_NODE_TAKES_CONSOLE AND CONFIG_LOG_BACKEND_UART AND NOT DEFINED log)
    list(APPEND faults
      "ntru,link-uart has the log too: choose another UART, or set CONFIG_LOG_BACKEND_UART=n.")
  elseif(CONFIG_SHELL_BACKEND_SERIAL AND "${link}" STREQUAL "${shell}")
    list(APPEND faults
      "ntru,link-uart has the shell too: choose another UART, or set CONFIG_SHELL_BACKEND_SERIAL=n.")
  elseif(NOT CONFIG_NTRU_NODE_MODE_SEALED AND NOT CONFIG_UART_INTERRUPT_DRIVEN)
    list(APPEND faults "Listening on a UART needs a driver with CONFIG_UART_INTERRUPT_DRIVEN.")
  endif()
endif()

if(CONFIG_NTRU_NODE_UDP)
  set(byte "(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])")
  set(v4 "${byte}\\.${byte}\\.${byte}\\.${byte}")
  if(NOT "${CONFIG_NTRU_NODE_UDP_GATEWAY}" MATCHES "^(${v4}|\\[[0-9a-fA-F:.]+\\]):([1-9][0-9]*)$"
     OR CMAKE_MATCH_6 GREATER 65535)
    list(APPEND faults
      "Set CONFIG_NTRU_NODE_UDP_GATEWAY to an IP address and a port, as in \"192.0.2.1:6878\".")
  elseif(NOT CONFIG_NET_IPV6 AND "${CONFIG_NTRU_NODE_UDP_GATEWAY}" MATCHES "^\\[")
    list(APPEND faults "The gateway has an IPv6 address, which needs CONFIG_NET_IPV6.")
  endif()
endif()

if(CONFIG_NTRU_SERVICE_BLE)
  dt_chosen(controller PROPERTY "zephyr,bt-hci")
  if(NOT DEFINED controller)
    list(APPEND faults "This board has no Bluetooth controller: choose another transport.")
  elseif(CONFIG_NTRU_NODE_MODE_SEALED)
    list(APPEND faults "Bluetooth has a way back, and its gateways take only sessions.")
  endif()
endif()

if(CONFIG_NTRU_LORA OR CONFIG_NTRU_SERVICE_LORA)
  include(${CMAKE_CURRENT_LIST_DIR}/lora.cmake)
endif()

if(CONFIG_NTRU_NODE_COSTS)
  dt_chosen(model PROPERTY "ntru,power-model")
  if(NOT DEFINED model)
    list(APPEND faults "CONFIG_NTRU_NODE_COSTS needs a chosen ntru,power-model.")
  endif()
endif()

if(CONFIG_NTRU_NODE_THREAD)
  set(stack CONFIG_NTRU_NODE_THREAD_STACK_SIZE)
  set(least ${CONFIG_NTRU_STACK_SIZE})
else()
  # Enough for the drivers to start. Where main() needs more, board.cmake gives it that.
  set(stack CONFIG_MAIN_STACK_SIZE)
  set(least 1024)
endif()
if(${${stack}} LESS least AND NOT CONFIG_ARCH_POSIX)
  list(APPEND faults "${stack} must be at least ${CONFIG_NTRU_STACK_SIZE}.")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/power.cmake)

if(faults)
  list(JOIN faults "\n " sentences)
  message(FATAL_ERROR " NTRU: this configuration cannot work; see docs/reference/boards.md.\n ${sentences}")
endif()
