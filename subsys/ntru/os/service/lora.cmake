# SPDX-License-Identifier: Apache-2.0

# What a service on LoRa needs. checks.cmake includes this.

unset(radio)
if(CONFIG_NTRU_GATEWAY_LORA)
  dt_chosen(radio PROPERTY ntru,gateway-lora)
endif()
if(NOT DEFINED radio)
  dt_alias(radio PROPERTY lora0)
endif()
if(NOT DEFINED radio)
  list(APPEND faults "This board has no LoRa radio with the alias lora0.")
elseif(CONFIG_HAS_SEMTECH_RADIO_DRIVERS AND NOT CONFIG_ZEPHYR_LORAMAC_NODE_MODULE)
  list(APPEND faults "The radio's driver needs the module loramac-node: add it to your west.yml.")
endif()
if(CONFIG_NTRU_NODE_MODE_SEALED OR CONFIG_NTRU_GATEWAY_MODE_SEALED)
  list(APPEND faults "LoRa needs sessions: sealed readings would use up its air time.")
endif()
