# SPDX-License-Identifier: Apache-2.0

if(CONFIG_NTRU_NEEDS_AEAD OR CONFIG_NTRU_RANDOM_SEED)
  zephyr_library_sources(crc32.c provision_seed.c record.c)
endif()

zephyr_library_sources_ifdef(CONFIG_NTRU_NEEDS_AEAD
  provision.c queue.c queue_held.c queue_page.c queue_ring.c)

zephyr_library_sources_ifdef(CONFIG_NTRU_FLASH flash.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_PARTITION
  log.c log_block.c log_entry.c log_image.c log_queue.c log_ring.c log_secret.c log_vault.c)
