# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources_ifdef(CONFIG_NTRU_PROVISION_PARTITION provision_partition.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_COUNTERS counter_mount.c counter_store.c counters.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_KEYS key_store.c node_keys.c spare_page.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_FLASH flash_area.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_KEYS_PARTITION keys_partition.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_KEYRING keyring.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_QUEUE queue_flash.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_FLASH_ECC_NMI ecc_stm32.c)

if(CONFIG_NTRU_PARTITION)
  zephyr_library_sources(partition.c partition_checks.c)
  if(CONFIG_XIP AND (CONFIG_CPU_CORTEX_M OR CONFIG_RISCV))
    zephyr_linker_sources(SECTIONS image_end.ld)
  endif()
endif()
