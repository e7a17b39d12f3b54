# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources_ifdef(CONFIG_NTRU_NODE node.c node_batch.c node_readings.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_GATEWAY gateway.c gateway_batch.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_NODE
  control/clock.c control/command.c control/control.c control/image.c control/transfer.c
  control/values.c)
if(CONFIG_NTRU_NODE OR CONFIG_NTRU_GATEWAY)
  zephyr_library_sources(packing.c control/items.c)
endif()
