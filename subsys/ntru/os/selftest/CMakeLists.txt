# SPDX-License-Identifier: Apache-2.0

if((CONFIG_NTRU_SHELL OR CONFIG_NTRU_UPDATE)
   AND CONFIG_NTRU_KEYGEN AND CONFIG_NTRU_ENCRYPT AND CONFIG_NTRU_DECRYPT)
  zephyr_library_sources(selftest.c)
endif()
