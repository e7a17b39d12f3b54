# SPDX-License-Identifier: Apache-2.0

if(NOT (CONFIG_NTRU_ENCRYPT OR CONFIG_NTRU_DECRYPT))
  message(FATAL_ERROR
    "NTRU: CONFIG_NTRU_SEAL and CONFIG_NTRU_LINK need CONFIG_NTRU_ENCRYPT to send, or "
    "CONFIG_NTRU_DECRYPT to receive, and neither is set.")
endif()

zephyr_library_sources(scrub.c seal.c)

# Mbed TLS's Poly1305 makes long products of secrets. These cores have no long multiply, and
# libgcc's branches on its operands; the Cortex-M3 has one that finishes early.
if(CONFIG_NTRU_AEAD_PSA AND (CONFIG_ARMV6_M_ARMV8_M_BASELINE OR CONFIG_CPU_CORTEX_M3))
  zephyr_compile_definitions(MBEDTLS_NO_64BIT_MULTIPLICATION)
endif()
