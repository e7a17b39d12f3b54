# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources(context.c)

if(CONFIG_NTRU_KEYRING_SHELL OR CONFIG_NTRU_UPDATE_LOCK)
  zephyr_library_sources(button.c)
endif()

add_subdirectory(random)
add_subdirectory(storage)
add_subdirectory(transport)
add_subdirectory_ifdef(CONFIG_NTRU_RECOVERY recovery)
add_subdirectory_ifdef(CONFIG_NTRU_UPDATE update)
add_subdirectory_ifdef(CONFIG_NTRU_ENERGY energy)
add_subdirectory(selftest)
add_subdirectory(shell)
add_subdirectory(service)
