# SPDX-License-Identifier: Apache-2.0

if(CONFIG_NTRU_RANDOM_SEED)
  zephyr_library_sources(seed.c seed_noise.c)
  zephyr_library_sources_ifdef(CONFIG_NTRU_PARTITION seed_log.c)
  zephyr_library_sources_ifndef(CONFIG_NTRU_PARTITION seed_store.c)
endif()

if(CONFIG_NTRU_RANDOM_HOST)
  zephyr_library_sources(host.c)
  target_sources(native_simulator INTERFACE ${CMAKE_CURRENT_LIST_DIR}/host_bottom.c)
endif()

if(CONFIG_NTRU_RANDOM_SYSTEM AND CONFIG_NTRU_HAS_RANDOM)
  zephyr_library_sources(system.c)
endif()

if(CONFIG_NTRU_RANDOM_IS_PREDICTABLE AND CONFIG_NTRU_TEST_RANDOM AND NOT CONFIG_ZTEST)
  message(WARNING "NTRU: CONFIG_NTRU_TEST_RANDOM is set: nothing that this image encrypts is secret.")
endif()
