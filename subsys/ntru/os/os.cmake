# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources(energy/estimate.c os/context.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_RANDOM_SEED
  os/random_seed.c os/seed_noise.c os/seed_store.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_PROVISION_PARTITION os/provision_partition.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_COUNTERS os/counter_mount.c os/counter_store.c
  os/counters.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_KEYS os/key_store.c os/node_keys.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_KEYS_PARTITION os/keys_partition.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_KEYRING os/keyring.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_KEYRING_SHELL os/keyring_shell.c os/keyring_login.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_RECOVERY os/recovery.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_UART os/uart_send.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_ENERGY os/cycles.c os/energy_totals.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_SHELL os/shell.c)

include(${CMAKE_CURRENT_LIST_DIR}/transports.cmake)

if(CONFIG_NTRU_KEYRING_SHELL OR CONFIG_NTRU_UPDATE_LOCK)
  zephyr_library_sources(os/button.c)
endif()

if(CONFIG_NTRU_UPDATE)
  include(${CMAKE_CURRENT_LIST_DIR}/update.cmake)
endif()

if((CONFIG_NTRU_SHELL OR CONFIG_NTRU_UPDATE)
   AND CONFIG_NTRU_KEYGEN AND CONFIG_NTRU_ENCRYPT AND CONFIG_NTRU_DECRYPT)
  zephyr_library_sources(os/selftest.c)
endif()

if(CONFIG_NTRU_RANDOM_HOST)
  zephyr_library_sources(os/random_host.c)
  target_sources(native_simulator INTERFACE ${CMAKE_CURRENT_LIST_DIR}/random_host_bottom.c)
endif()

if(CONFIG_NTRU_RANDOM_SYSTEM AND CONFIG_NTRU_HAS_RANDOM)
  zephyr_library_sources(os/random_system.c)
endif()

if(CONFIG_NTRU_UART AND CONFIG_UART_INTERRUPT_DRIVEN)
  zephyr_library_sources(os/uart_receive.c)
endif()

if(CONFIG_NTRU_RANDOM_IS_PREDICTABLE AND CONFIG_NTRU_TEST_RANDOM AND NOT CONFIG_ZTEST)
  message(WARNING "NTRU: CONFIG_NTRU_TEST_RANDOM is set: nothing that this image encrypts is secret.")
endif()
