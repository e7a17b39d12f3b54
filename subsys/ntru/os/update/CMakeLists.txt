# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources(update.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_UPDATE_MCUMGR mcumgr.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_UPDATE_LOCK lock.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_UPDATE_BLE ble.c)
zephyr_library_link_libraries(MCUBOOT_BOOTUTIL)

if(NOT (CONFIG_MCUBOOT_BOOTLOADER_MODE_SWAP_WITHOUT_SCRATCH
        OR CONFIG_MCUBOOT_BOOTLOADER_MODE_SWAP_SCRATCH))
  message(FATAL_ERROR "NTRU: only MCUboot's swap modes can roll an update back. Choose one.")
endif()

if(CONFIG_MCUMGR_TRANSPORT_BT AND NOT CONFIG_MCUMGR_TRANSPORT_BT_PERM_RW_AUTHEN)
  message(FATAL_ERROR
    "NTRU: mcumgr over BLE must be authenticated, or anyone in range can reset the device and "
    "wear out its flash. Set CONFIG_NTRU_UPDATE_BLE=y, and leave the service's permission at "
    "CONFIG_MCUMGR_TRANSPORT_BT_PERM_RW_AUTHEN.")
endif()

if(CONFIG_NTRU_UPDATE_LOCK
   AND NOT (CONFIG_NTRU_BUTTON OR CONFIG_NTRU_KEYRING_SHELL OR CONFIG_MCUMGR_TRANSPORT_BT))
  message(FATAL_ERROR
    "NTRU: nothing could unlock mcumgr, so this image could never be updated. Give a button the "
    "devicetree alias sw0, or set CONFIG_NTRU_UPDATE_BLE=y, or CONFIG_NTRU_UPDATE_LOCK=n.")
endif()

# MCUboot and the application can be built apart, so the check does not rest on sysbuild alone.
include(${ZEPHYR_CURRENT_MODULE_DIR}/sysbuild/signing_key.cmake)
if(CONFIG_MCUBOOT_GENERATE_UNSIGNED_IMAGE)
  message(FATAL_ERROR "NTRU: updates must be signed. Set CONFIG_MCUBOOT_SIGNATURE_KEY_FILE.")
elseif(NOT CONFIG_MCUBOOT_SIGNATURE_KEY_FILE STREQUAL "")
  cmake_path(ABSOLUTE_PATH CONFIG_MCUBOOT_SIGNATURE_KEY_FILE BASE_DIRECTORY "${WEST_TOPDIR}"
             OUTPUT_VARIABLE signing_key)
  ntru_check_signing_key("${signing_key}" "" "${CONFIG_NTRU_UPDATE_TEST_KEY}")
endif()
