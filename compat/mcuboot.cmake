# SPDX-License-Identifier: Apache-2.0

# From 4.2 MCUboot asks for Picolibc, and Kconfig warns where there is none. Ask for what it gets.
if("$ENV{ZEPHYR_TOOLCHAIN_VARIANT}" STREQUAL "gnuarmemb" AND NOT ZEPHYR_PICOLIBC_MODULE_DIR)
  set_config_bool(mcuboot CONFIG_MINIMAL_LIBC y)
endif()
