# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources(estimate.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_BLE_NODE airtime.c)
