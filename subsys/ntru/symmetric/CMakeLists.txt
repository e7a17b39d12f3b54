# SPDX-License-Identifier: Apache-2.0

if(CONFIG_NTRU_HASH_TINYCRYPT AND CONFIG_NTRU_NEEDS_SHA1)
  message(FATAL_ERROR
    "NTRU: TinyCrypt has no SHA-1, which a linked parameter set needs. Choose "
    "CONFIG_NTRU_HASH_BUILTIN or CONFIG_NTRU_HASH_PSA, or link only SHA-256 sets. Each set's "
    "prompt in Kconfig names its hash.")
endif()

if((CONFIG_NTRU_HASH_PSA OR CONFIG_NTRU_AEAD_PSA) AND CONFIG_MBEDTLS_PSA_CRYPTO_LEGACY_RNG
   AND NOT CONFIG_MBEDTLS_ENTROPY_POLL_ZEPHYR AND NOT CONFIG_MBEDTLS_USER_CONFIG_ENABLE
   AND CONFIG_MBEDTLS_CFG_FILE STREQUAL "config-tls-generic.h")
  message(FATAL_ERROR
    "NTRU: PSA has no source of entropy, so psa_crypto_init() would fail, and with it every "
    "operation. Set CONFIG_MBEDTLS_PSA_CRYPTO_EXTERNAL_RNG=y and CONFIG_ENTROPY_GENERATOR=y, or on "
    "a chip with no generator choose a back end other than PSA.")
endif()

ntru_whole_folders(${CMAKE_CURRENT_SOURCE_DIR})
