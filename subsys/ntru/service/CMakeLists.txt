# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources_ifdef(CONFIG_NTRU_NODE node.c node_readings.c packing.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_GATEWAY gateway.c)
