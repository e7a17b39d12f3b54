# SPDX-License-Identifier: Apache-2.0

# The checks that depend on the release. A symbol that a release lacks is simply unset.

if(CONFIG_NTRU_HASH_TINYCRYPT AND NOT CONFIG_TINYCRYPT)
  message(FATAL_ERROR
    "NTRU: Zephyr has no TinyCrypt from 4.3 on. Choose CONFIG_NTRU_HASH_BUILTIN or "
    "CONFIG_NTRU_HASH_PSA.")
endif()

# Releases whose configuration file has another name give PSA a source by default.
if(CONFIG_NTRU_NEEDS_PSA AND CONFIG_MBEDTLS_PSA_CRYPTO_LEGACY_RNG
   AND NOT CONFIG_MBEDTLS_ENTROPY_POLL_ZEPHYR AND NOT CONFIG_MBEDTLS_ZEPHYR_ENTROPY
   AND NOT CONFIG_MBEDTLS_USER_CONFIG_ENABLE
   AND CONFIG_MBEDTLS_CFG_FILE STREQUAL "config-tls-generic.h")
  message(FATAL_ERROR
    "NTRU: PSA has no source of entropy, so psa_crypto_init() would fail, and with it every "
    "operation. Set CONFIG_MBEDTLS_PSA_CRYPTO_EXTERNAL_RNG=y and CONFIG_ENTROPY_GENERATOR=y, or on "
    "a chip with no generator choose a back end other than PSA.")
endif()

if(CONFIG_PARTITION_MANAGER_ENABLED
   AND (CONFIG_NTRU_NODE OR CONFIG_NTRU_GATEWAY OR CONFIG_NTRU_KEYS OR CONFIG_NTRU_RANDOM_SEED))
  message(FATAL_ERROR
    "NTRU: the Partition Manager ignores the devicetree's partitions, and could place an image over "
    "the keys. Set SB_CONFIG_PARTITION_MANAGER=n.")
endif()

if(CONFIG_NTRU_UPDATE
   AND NOT (CONFIG_MCUBOOT_BOOTLOADER_MODE_SWAP_SCRATCH
            OR CONFIG_MCUBOOT_BOOTLOADER_MODE_SWAP_WITHOUT_SCRATCH
            OR CONFIG_MCUBOOT_BOOTLOADER_MODE_SWAP_USING_MOVE
            OR CONFIG_MCUBOOT_BOOTLOADER_MODE_SWAP_USING_OFFSET))
  message(FATAL_ERROR "NTRU: only MCUboot's swap modes can roll an update back. Choose one.")
endif()

if(CONFIG_NTRU_UPDATE AND CONFIG_MCUMGR_TRANSPORT_BT
   AND NOT (CONFIG_MCUMGR_TRANSPORT_BT_PERM_RW_AUTHEN OR CONFIG_MCUMGR_TRANSPORT_BT_AUTHEN))
  message(FATAL_ERROR
    "NTRU: mcumgr over BLE must be authenticated, or anyone in range can reset the device and "
    "wear out its flash. Set CONFIG_NTRU_UPDATE_BLE=y, and leave the service's permission at "
    "its default.")
endif()
