# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources(ble.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_BLE_NODE node.c meter.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_BLE_GATEWAY gateway.c peer.c)
