# SPDX-License-Identifier: Apache-2.0

if(CONFIG_NTRU_NEEDS_AEAD)
  if(NOT (CONFIG_NTRU_ENCRYPT OR CONFIG_NTRU_DECRYPT))
    message(FATAL_ERROR
      "NTRU: CONFIG_NTRU_SEAL and CONFIG_NTRU_LINK need CONFIG_NTRU_ENCRYPT to send, or "
      "CONFIG_NTRU_DECRYPT to receive, and neither is set.")
  endif()

  file(GLOB link_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
  zephyr_library_sources(${link_sources})

  # Mbed TLS's Poly1305 makes long products of secrets. These cores have no long multiply, and
  # libgcc's branches on its operands; the Cortex-M3 has one that finishes early.
  if(CONFIG_NTRU_AEAD_PSA AND (CONFIG_ARMV6_M_ARMV8_M_BASELINE OR CONFIG_CPU_CORTEX_M3))
    zephyr_compile_definitions(MBEDTLS_NO_64BIT_MULTIPLICATION)
  endif()
elseif(CONFIG_NTRU_RANDOM_SEED)
  foreach(file crc32.c record.c provision_seed.c)
    zephyr_library_sources(${CMAKE_CURRENT_LIST_DIR}/${file})
  endforeach()
endif()
